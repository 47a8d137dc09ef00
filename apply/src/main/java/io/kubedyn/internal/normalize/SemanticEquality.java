package io.kubedyn.internal.normalize;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Compares objects by what they mean, not by how they are written. */
public final class SemanticEquality {
  /** Empty, these say "select everything" or "of this type", which absent does not. */
  private static final Pattern MEANT_WHEN_EMPTY = Pattern.compile("selector|.*Selector|emptyDir");

  private SemanticEquality() {}

  /**
   * Whether the two differ only in spelling. In a built-in kind, {@code 1000m} is {@code 1}, and
   * empty is absent.
   */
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
    JsonObject tree = asStored(object).toJsonTree();
    // Only its own controller knows what a custom resource's values mean, and a CRD holds such
    // values.
    if (!BuiltInKinds.isGroup(object.gvk().group())
        || object.kind().equals("CustomResourceDefinition")) {
      dropEmpty(tree.get("metadata"));
    } else {
      dropEmpty(Quantities.normalize(tree));
    }
    return tree;
  }

  private static void dropEmpty(@Nullable JsonElement value) {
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
