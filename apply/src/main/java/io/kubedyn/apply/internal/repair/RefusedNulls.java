package io.kubedyn.apply.internal.repair;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.KubeObject;
import java.util.Map;
import java.util.Set;

/**
 * A create takes a bare key of a custom resource for absent, unless its schema allows null. An
 * apply refuses it.
 */
public final class RefusedNulls {
  private RefusedNulls() {}

  /** The object without the nulls that the server named; the same object if it named none. */
  public static KubeObject without(KubeObject desired, ApiStatus refusal) {
    Set<String> refused =
        refusal.causes().stream()
            .map(ApiStatus.Cause::field)
            .map(RefusedNulls::dotted)
            .collect(toSet());
    JsonObject tree = desired.toJsonTree();
    if (refusal.code() != 422 || !remove(tree, "", refused)) {
      return desired;
    }
    KubeObject result = KubeObject.owning(tree);
    return desired.origin().map(result::withOrigin).orElse(result);
  }

  private static boolean remove(JsonElement value, String prefix, Set<String> refused) {
    boolean removed = false;
    if (value instanceof JsonObject object) {
      removed =
          object
              .entrySet()
              .removeIf(
                  field ->
                      field.getValue().isJsonNull()
                          && refused.contains(dotted(prefix + field.getKey())));
      for (Map.Entry<String, JsonElement> field : object.entrySet()) {
        removed |= remove(field.getValue(), prefix + field.getKey() + ".", refused);
      }
    } else if (value instanceof JsonArray list) {
      for (int i = 0; i < list.size(); i++) {
        removed |= remove(list.get(i), prefix + i + ".", refused);
      }
    }
    return removed;
  }

  /**
   * Servers write an index or a map's key in brackets or after a dot, depending on their version.
   */
  private static String dotted(String path) {
    return path.replace("[", ".").replace("]", "");
  }
}
