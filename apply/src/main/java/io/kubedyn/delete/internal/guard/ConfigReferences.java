package io.kubedyn.delete.internal.guard;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the ConfigMaps and Secrets that an object names in its spec. Does no I/O. */
public final class ConfigReferences {
  private static final Set<String> KINDS = Set.of("ConfigMap", "Secret");
  private static final Pattern CONFIG_MAP = Pattern.compile("configMap(Ref|KeyRef)?");
  private static final Pattern SECRET =
      Pattern.compile("secret|.*[sS]ecret(Key)?Ref|imagePullSecrets");

  private ConfigReferences() {}

  /** Whether it is a ConfigMap or a Secret. */
  public static boolean isConfig(ObjectRef ref) {
    return KINDS.contains(ref.gvk().groupKind());
  }

  /** The ConfigMaps and Secrets that a workload's own spec may name. */
  public static Stream<Identity> namesIn(KubeObject workload) {
    return Stream.concat(namedBy(workload).stream(), quotedBy(workload));
  }

  /** The ConfigMaps and Secrets that a pod, or a workload's template, names. */
  static Set<Identity> namedBy(KubeObject user) {
    Set<Identity> named = new HashSet<>();
    user.get("spec")
        .ifPresent(
            spec ->
                collect(
                    "spec",
                    spec,
                    (kind, name) ->
                        named.add(new Identity(kind, user.namespace().orElse(""), name))));
    return named;
  }

  /** A custom resource may name a ConfigMap or Secret in any field. */
  static Stream<Identity> quotedBy(KubeObject user) {
    return user.get("spec").filter(spec -> Stage.of(user.gvk()) == Stage.CUSTOM_RESOURCES).stream()
        .flatMap(spec -> Stream.of(Json.write(spec).split("\"", -1)))
        .flatMap(
            word ->
                KINDS.stream().map(kind -> new Identity(kind, user.namespace().orElse(""), word)));
  }

  private static void collect(String key, JsonElement value, BiConsumer<String, String> found) {
    if (value instanceof JsonArray list) {
      list.forEach(element -> collect(key, element, found));
    } else if (value instanceof JsonObject fields) {
      if (CONFIG_MAP.matcher(key).matches() || SECRET.matcher(key).matches()) {
        found.accept(
            key.startsWith("configMap") ? "ConfigMap" : "Secret", Json.text(fields, "name"));
      }
      fields.asMap().forEach((name, member) -> collect(name, member, found));
    } else if (key.equals("secretName")) {
      found.accept("Secret", Json.text(value));
    }
  }
}
