package io.kubedyn.internal.fields;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Tells which element of a live list is which element of the list to send. */
final class ListKeys {
  /** Tried in this order for a list whose keys the server does not record. */
  private static final List<String> USUAL_KEYS =
      List.of("name", "id", "key", "host", "mountPath", "path", "type", "port");

  private final Map<FieldPath, Set<String>> recorded;

  ListKeys(KubeObject live) {
    this.recorded = ManagedFields.fields(entry -> true, live).listKeys();
  }

  /** The fields by which the server identifies a list's elements; none if it is owned whole. */
  Set<String> of(FieldPath list) {
    return recorded.getOrDefault(list, Set.of());
  }

  /** An element's path, as {@code managedFields} would name it. */
  static FieldPath pathOf(FieldPath list, JsonArray elements, int position, Set<String> keys) {
    Map<String, String> values = scalars(elements.get(position), key -> !keys.contains(key));
    return values.isEmpty() ? list.element(position) : list.element(values);
  }

  /**
   * For each position in {@code wanted} whose element is not new, its position in {@code stored}.
   *
   * @param unreliable the fields that others may have changed, which identify nothing
   */
  static Map<Integer, Integer> pair(
      JsonArray wanted, JsonArray stored, Set<String> recorded, Predicate<String> unreliable) {
    Set<String> keys =
        recorded.isEmpty()
            ? USUAL_KEYS.stream()
                .filter(
                    key ->
                        !unreliable.test(key) && identifies(key, wanted) && identifies(key, stored))
                .findFirst()
                .map(Set::of)
                .orElse(Set.of())
            : recorded;
    Predicate<String> ignored = keys.isEmpty() ? unreliable : key -> !keys.contains(key);
    List<Map<String, String>> asked =
        wanted.asList().stream().map(e -> scalars(e, ignored)).toList();
    List<Map<String, String>> held =
        stored.asList().stream().map(e -> scalars(e, ignored)).toList();

    Map<Integer, Integer> pairs = new TreeMap<>();
    addPairs(pairs, wanted, stored, (a, h) -> asked.get(a).equals(held.get(h)));
    // The server fills in defaults, such as a port's protocol.
    addPairs(
        pairs,
        wanted,
        stored,
        (a, h) -> held.get(h).entrySet().containsAll(asked.get(a).entrySet()));
    if (keys.isEmpty() && wanted.size() == stored.size()) {
      addPairs(pairs, wanted, stored, Integer::equals);
    }
    return pairs;
  }

  private static void addPairs(
      Map<Integer, Integer> pairs,
      JsonArray wanted,
      JsonArray stored,
      BiPredicate<Integer, Integer> same) {
    Set<Integer> taken = new HashSet<>(pairs.values());
    for (int a = 0; a < wanted.size(); a++) {
      for (int h = 0; h < stored.size() && !pairs.containsKey(a); h++) {
        if (!taken.contains(h) && same.test(a, h)) {
          pairs.put(a, h);
          taken.add(h);
        }
      }
    }
  }

  private static boolean identifies(String key, JsonArray list) {
    Set<String> seen = new HashSet<>();
    return list.asList().stream()
        .map(element -> Json.stringMap(element).get(key))
        .allMatch(value -> value != null && seen.add(value));
  }

  private static Map<String, String> scalars(JsonElement element, Predicate<String> ignored) {
    Map<String, String> values = new HashMap<>(Json.stringMap(element));
    values.keySet().removeIf(ignored);
    return values;
  }
}
