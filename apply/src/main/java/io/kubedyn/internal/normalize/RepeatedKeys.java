package io.kubedyn.internal.normalize;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A create accepts some lists with a key twice, and an apply refuses them. */
final class RepeatedKeys {
  private static final Map<String, List<String>> KEYS =
      Map.of(
          "env",
          List.of("name"),
          "hostAliases",
          List.of("ip"),
          "imagePullSecrets",
          List.of("name"),
          "volumeMounts",
          List.of("mountPath"),
          "volumes",
          List.of("name"),
          "ownerReferences",
          List.of("uid"),
          "finalizers",
          List.of());

  private static final Set<String> KEYED =
      Set.of(
          "CronJob",
          "DaemonSet",
          "Deployment",
          "Job",
          "Pod",
          "PodTemplate",
          "ReplicaSet",
          "ReplicationController",
          "Service",
          "StatefulSet");

  private RepeatedKeys() {}

  /** Whether {@link #merge(JsonObject, String)} may change more than the metadata of this kind. */
  static boolean reachBelowMetadata(String kind) {
    return KEYED.contains(kind) || kind.equals("ServiceAccount");
  }

  /**
   * Keeps one element for each key, where that means the same. Changes the tree in place, and
   * returns whether it did.
   *
   * @throws InvalidInputException where it would not
   */
  static boolean merge(JsonObject tree, String kind) {
    // Elsewhere, lists of these names are owned whole, or are the user's data.
    boolean merged =
        Json.at(tree, "metadata") instanceof JsonObject metadata
            && merge(metadata, "metadata.", "metadata");
    if (KEYED.contains(kind) && Json.at(tree, "spec") instanceof JsonObject spec) {
      merged |= merge(spec, "spec.", kind);
    }
    if (kind.equals("ServiceAccount") && tree.get("secrets") instanceof JsonArray secrets) {
      merged |= mergeList(secrets, List.of("name"), "secrets");
    }
    return merged;
  }

  private static boolean merge(JsonObject object, String prefix, String parent) {
    boolean merged = false;
    for (Map.Entry<String, JsonElement> field : object.entrySet()) {
      String name = field.getKey();
      if (field.getValue() instanceof JsonObject child) {
        merged |= merge(child, prefix + name + ".", name);
      } else if (field.getValue() instanceof JsonArray list) {
        List<String> keys =
            name.equals("ports")
                ? List.of(parent.equals("Service") ? "port" : "containerPort", "protocol")
                : KEYS.get(name);
        merged |= keys != null && mergeList(list, keys, prefix + name);
        for (int i = 0; i < list.size(); i++) {
          merged |=
              list.get(i) instanceof JsonObject element
                  && merge(element, prefix + name + "[" + i + "].", name);
        }
      }
    }
    return merged;
  }

  private static boolean mergeList(JsonArray list, List<String> keys, String path) {
    Map<String, JsonElement> byKey = new LinkedHashMap<>();
    for (JsonElement element : list) {
      String key =
          keys.isEmpty()
              ? element.toString()
              : keys.stream()
                  .map(
                      name ->
                          name
                              + "="
                              + (name.equals("protocol") && Json.text(element, name).isEmpty()
                                  ? "TCP"
                                  : Json.text(element, name)))
                  .collect(joining(","));
      JsonElement earlier = byKey.putIfAbsent(key, element);
      if (earlier == null
          || (Json.equal(earlier, element) && !Json.text(element, "value").contains("$("))) {
        continue;
      }
      // The last value of a variable wins, but one that refers to it sees the value before it.
      String reference = "$(" + Json.text(element, "name") + ")";
      if (!path.endsWith(".env")
          || Json.text(element, "value").contains(reference)
          || byKey.values().stream()
              .anyMatch(other -> Json.text(other, "value").contains(reference))) {
        throw new InvalidInputException(
            path
                + " has "
                + key
                + " twice, which server-side apply cannot store; keep one, or merge the two");
      }
      byKey.remove(key);
      byKey.put(key, element);
    }
    if (byKey.size() == list.size()) {
      return false;
    }
    list.asList().clear();
    list.asList().addAll(byKey.values());
    return true;
  }
}
