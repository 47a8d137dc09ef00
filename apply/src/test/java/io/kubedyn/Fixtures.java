package io.kubedyn;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Objects for tests that need no server. */
public final class Fixtures {
  private Fixtures() {}

  /** An object named {@code a}, with these top-level fields in YAML's flow style. */
  public static KubeObject object(String apiVersion, String kind, String fields) {
    return Manifests.parse("{apiVersion: %s, kind: %s, %s}".formatted(apiVersion, kind, fields))
        .get(0)
        .withName("a");
  }

  /** A stored object in the namespace {@code shop}, whose UID is its name. */
  public static KubeObject stored(String apiVersion, String kind, String name) {
    return KubeObject.of(apiVersion, kind, name).withNamespace("shop").with("metadata.uid", name);
  }

  /** With references that do not block their owners' deletion. */
  public static KubeObject ownedBy(KubeObject object, KubeObject... owners) {
    return object.with(
        "metadata.ownerReferences",
        Stream.of(owners)
            .map(
                owner ->
                    Map.of(
                        "apiVersion", owner.apiVersion(),
                        "kind", owner.kind(),
                        "name", owner.name(),
                        "uid", owner.uid().orElseThrow()))
            .toList());
  }

  /** With one more entry in {@code managedFields}, whose fields are in YAML's flow style. */
  public static KubeObject managed(
      KubeObject object, String manager, String operation, String fields) {
    int entries =
        object.get("metadata.managedFields").map(e -> e.getAsJsonArray().size()).orElse(0);
    Map<String, Object> entry =
        Map.of(
            "manager",
            manager,
            "operation",
            operation,
            "apiVersion",
            object.apiVersion(),
            "fieldsV1",
            object("v1", "Holder", "value: " + fields).get("value").orElseThrow());
    return entries == 0
        ? object.with("metadata.managedFields", List.of(entry))
        : object.with("metadata.managedFields[" + entries + "]", entry);
  }
}
