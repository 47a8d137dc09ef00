package io.kubedyn.apply.internal.normalize;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.regex.Pattern;

/** Compares objects by what they mean, not by how they are written. */
public final class SemanticEquality {
  /** Empty, these say "select everything" or "of this type", which absent does not. */
  private static final Pattern MEANT_WHEN_EMPTY = Pattern.compile("selector|.*Selector|emptyDir");

  private SemanticEquality() {}

  /** Whether the two differ only in spelling: {@code 1000m} is {@code 1}, and empty is absent. */
  public static boolean equal(KubeObject a, KubeObject b) {
    return Json.equal(meaning(a), meaning(b));
  }

  /** A Secret as the server stores it, and any other object as it is. */
  public static KubeObject asStored(KubeObject object) {
    return object.gvk().groupKind().equals("Secret")
        ? Desired.withStringDataAsData(object)
        : object;
  }

  /** An object that was read from a server, in a form that can be created. */
  public static KubeObject withoutServerFields(KubeObject object) {
    return ServerSetFields.withoutServerFields(object);
  }

  private static JsonElement meaning(KubeObject object) {
    JsonElement tree = Quantities.normalize(asStored(object).toJsonTree());
    dropEmpty(tree);
    return tree;
  }

  private static void dropEmpty(JsonElement value) {
    if (value instanceof JsonArray list) {
      list.forEach(SemanticEquality::dropEmpty);
    } else if (value instanceof JsonObject object) {
      object.asMap().values().forEach(SemanticEquality::dropEmpty);
      object
          .entrySet()
          .removeIf(
              e ->
                  Json.isEmpty(e.getValue())
                      && !(e.getValue().isJsonObject()
                          && !e.getKey().equals("nodeSelector")
                          && MEANT_WHEN_EMPTY.matcher(e.getKey()).matches()));
    }
  }
}
