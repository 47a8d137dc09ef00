package io.kubedyn.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.KubeObject;
import java.util.Base64;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * What the model knows of an object.
 *
 * @param owner the bundle that it belongs to; empty for none
 * @param content its version, and the value that is made from that
 * @param ofOthers what others have set
 */
record Held(String owner, String content, String ofOthers, boolean isKept) {
  static Held of(KubeObject object, String owner) {
    String value =
        Stream.of("data.value", "spec.value", "spec.template.spec.containers[0].image")
            .flatMap(path -> object.string(path).stream())
            .map(
                text ->
                    object.kind().equals("Secret")
                        ? new String(Base64.getDecoder().decode(text), UTF_8)
                        : text)
            .findFirst()
            .orElse(object.string("stringData.value").orElse(""));
    return new Held(
        owner,
        object.labels().getOrDefault(Item.VERSION, "") + " " + value,
        object.annotations().getOrDefault(Item.THEIRS, "")
            + " "
            + object.integer("spec.replicas").orElse(1),
        object.annotations().containsKey("helm.sh/resource-policy")
            || Set.of("PersistentVolumeClaim", "CustomResourceDefinition").contains(object.kind()));
  }

  /** After a write over an object, which leaves what others have set. */
  Held over(@Nullable Held former) {
    return former == null ? this : new Held(owner, content, former.ofOthers, isKept);
  }
}
