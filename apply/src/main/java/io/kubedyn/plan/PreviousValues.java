package io.kubedyn.plan;

import static java.util.function.Predicate.not;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.Change;
import io.kubedyn.apply.FieldChange;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds where a report shows what a captured Secret said before it was rotated. That value was
 * never captured, so it is known only by its place: where the new value now stands.
 */
final class PreviousValues {
  private PreviousValues() {}

  static List<String> in(List<Change> changes, Predicate<String> holdsSecret) {
    List<String> previous = new ArrayList<>();
    Set<String> secretPlaces = new HashSet<>();
    for (Change change : changes) {
      List<String> places =
          leaves(change, FieldChange::after).entrySet().stream()
              .filter(leaf -> holdsSecret.test(leaf.getValue()))
              .map(Map.Entry::getKey)
              .toList();
      secretPlaces.addAll(places);
      for (FieldChange field : places.isEmpty() ? List.<FieldChange>of() : change.fields()) {
        Set<String> after = new HashSet<>(leaves(change, field, field.after()).values());
        // A field that went may be where the value stood before it moved.
        if (field.after().isEmpty() || after.stream().anyMatch(holdsSecret)) {
          leaves(change, field, field.before()).values().stream()
              .filter(not(after::contains))
              .forEach(previous::add);
        }
      }
    }
    // An object with a hash in its name is pruned, and created under another.
    for (Change change : changes) {
      if (change.action() == Action.PRUNED) {
        leaves(change, FieldChange::before)
            .forEach(
                (place, value) -> {
                  if (secretPlaces.contains(place)) {
                    previous.add(value);
                  }
                });
      }
    }
    return previous;
  }

  private static Map<String, String> leaves(
      Change change, Function<FieldChange, Optional<JsonElement>> side) {
    Map<String, String> leaves = new HashMap<>();
    change.fields().forEach(field -> leaves.putAll(leaves(change, field, side.apply(field))));
    return leaves;
  }

  /** The strings in a value, by kind and path. */
  private static Map<String, String> leaves(
      Change change, FieldChange field, Optional<JsonElement> value) {
    Map<String, String> leaves = new HashMap<>();
    value.ifPresent(
        tree -> collect(change.ref().gvk().groupKind() + " " + field.path(), tree, leaves));
    return leaves;
  }

  private static void collect(String place, JsonElement value, Map<String, String> leaves) {
    if (value instanceof JsonObject object) {
      object.asMap().forEach((key, member) -> collect(place + "." + key, member, leaves));
    } else if (value instanceof JsonArray list) {
      IntStream.range(0, list.size())
          .forEach(i -> collect(place + "[" + i + "]", list.get(i), leaves));
    } else if (Json.isString(value)) {
      leaves.put(place, value.getAsString());
    }
  }
}
