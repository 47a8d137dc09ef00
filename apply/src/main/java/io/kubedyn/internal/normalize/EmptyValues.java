package io.kubedyn.internal.normalize;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.Map;
import java.util.Set;

/**
 * Gives a built-in kind's bare keys and placeholders the meaning that a create gives them: none.
 */
public final class EmptyValues {
  /** An apply of "" would claim these, and erase or fight what is injected or allocated there. */
  private static final Set<String> PLACEHOLDERS = Set.of("caBundle", "clusterIP");

  private EmptyValues() {}

  /** Changes the tree in place, and returns whether it did. */
  public static boolean remove(JsonElement tree) {
    boolean removed = false;
    if (tree instanceof JsonArray list) {
      for (JsonElement element : list) {
        removed |= remove(element);
      }
    } else if (tree instanceof JsonObject object) {
      removed = object.entrySet().removeIf(EmptyValues::isEmpty);
      for (Map.Entry<String, JsonElement> field : object.entrySet()) {
        if (holdsFields(field)) {
          removed |= remove(field.getValue());
        }
      }
    }
    return removed;
  }

  /** Whether {@link #remove} would change the tree. */
  static boolean occurIn(JsonElement tree) {
    if (tree instanceof JsonArray list) {
      for (JsonElement element : list) {
        if (occurIn(element)) {
          return true;
        }
      }
    } else if (tree instanceof JsonObject object) {
      for (Map.Entry<String, JsonElement> field : object.entrySet()) {
        if (isEmpty(field) || (holdsFields(field) && occurIn(field.getValue()))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isEmpty(Map.Entry<String, JsonElement> field) {
    return field.getValue().isJsonNull()
        || (PLACEHOLDERS.contains(field.getKey())
            && Json.isString(field.getValue())
            && Json.text(field.getValue()).isEmpty());
  }

  /** In a map of strings, a create reads null as "". */
  private static boolean holdsFields(Map.Entry<String, JsonElement> field) {
    return !field.getValue().isJsonPrimitive()
        && !ServerDefaults.BuiltIn.isFreeForm(field.getKey())
        && !field.getKey().equals("stringData");
  }
}
