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
      removed =
          object
              .entrySet()
              .removeIf(
                  field ->
                      field.getValue().isJsonNull()
                          || (PLACEHOLDERS.contains(field.getKey())
                              && Json.isString(field.getValue())
                              && Json.text(field.getValue()).isEmpty()));
      for (Map.Entry<String, JsonElement> field : object.entrySet()) {
        // In a map of strings, a create reads null as "".
        if (!field.getValue().isJsonPrimitive()
            && !ServerDefaults.BuiltIn.isFreeForm(field.getKey())
            && !field.getKey().equals("stringData")) {
          removed |= remove(field.getValue());
        }
      }
    }
    return removed;
  }
}
