package io.kubedyn.core.manifest;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.yaml.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Turns documents into objects: unpacks lists, and says why something is not an object. */
final class Unpacker {
  private static final String LIST = "List";
  private static final String KIND = "kind";
  private static final String API_VERSION = "apiVersion";
  private static final Pattern KUSTOMIZATION_FILE =
      Pattern.compile("(^|[/\\\\])[kK]ustomization(\\.ya?ml)?$");

  private final String file;
  private final List<KubeObject> objects = new ArrayList<>();

  private Unpacker(String file) {
    this.file = file;
  }

  static List<KubeObject> objectsOf(List<Document> documents, String file) {
    Unpacker unpacker = new Unpacker(file);
    for (Document document : documents) {
      if (!(document.value() instanceof JsonObject root)) {
        throw unpacker.fault(
            document.line(),
            document.value().isJsonArray()
                ? "the document is a list, not an object; put --- between objects, or make them the items of a List"
                : document.value().getAsString().matches("(?s)/[/*].*")
                    ? "the file begins with a // or /* comment, and JSON has no comments; remove them"
                    : "the document is plain text, not an object with apiVersion and kind");
      }
      unpacker.add(root, document.line(), document);
    }
    return List.copyOf(unpacker.objects);
  }

  private void add(JsonObject root, int line, Document document) {
    if (isKustomization(root)) {
      throw fault(
          line,
          "this is a kustomization, not a manifest; read the output of `kubectl kustomize` instead");
    }
    if (isList(root)) {
      addItems(root, line, document);
      return;
    }
    try {
      objects.add(KubeObject.owning(root).withOrigin(Origin.of(file, line)));
    } catch (InvalidInputException e) {
      throw fault(line, whyNoObject(root));
    }
  }

  private void addItems(JsonObject list, int line, Document document) {
    JsonElement items = list.get("items");
    if (items == null || !(items.isJsonArray() || items.isJsonNull())) {
      throw fault(line, "a List needs a list under items");
    }
    String listKind = Json.text(list, KIND);
    int position = 0;
    for (JsonElement element : items instanceof JsonArray array ? array : new JsonArray()) {
      position++;
      if (!(element instanceof JsonObject item)) {
        throw fault(line, "item " + position + " of the list is not an object");
      }
      // The server leaves both out of the items of a typed list.
      if (Json.text(item, KIND).isEmpty() && Json.text(item, API_VERSION).isEmpty()) {
        item.addProperty(API_VERSION, Json.text(list, API_VERSION));
        item.addProperty(KIND, listKind.substring(0, listKind.length() - LIST.length()));
      }
      add(item, document.lineOf(item, line), document);
    }
  }

  /** A custom kind may end in List too. Then it has a name, and any items of its are no objects. */
  private static boolean isList(JsonObject root) {
    String kind = Json.text(root, KIND);
    if (kind.equals(LIST)) {
      return true;
    }
    return kind.endsWith(LIST)
        && root.has("items")
        && (Json.at(root, "metadata", "name") == null
            || Json.objects(root, "items").stream().anyMatch(item -> item.has("metadata")));
  }

  private boolean isKustomization(JsonObject root) {
    return Json.text(root, API_VERSION).startsWith("kustomize.config.k8s.io/")
        || (!root.has(API_VERSION)
            && (Json.text(root, KIND).equals("Kustomization")
                || KUSTOMIZATION_FILE.matcher(file).find()));
  }

  /** In words of its own, since the object's message may quote a value. */
  private String whyNoObject(JsonObject root) {
    if (!root.has(KIND) && file.endsWith("Chart.yaml")) {
      return "this is a Helm chart, not a manifest; read the output of `helm template` instead";
    }
    for (String field : List.of(KIND, API_VERSION)) {
      JsonElement value = Json.at(root, field);
      if (value != null && !Json.isString(value)) {
        return field + " must be a string";
      }
      if (Json.text(root, field).isBlank()) {
        return field + " is missing";
      }
    }
    JsonElement metadata = Json.at(root, "metadata");
    return metadata != null && !metadata.isJsonObject()
        ? "metadata must be a mapping"
        : "apiVersion or kind is malformed; use values such as apps/v1 and Deployment";
  }

  private ManifestException fault(int line, String problem) {
    return new ManifestException(Origin.of(file, line), problem);
  }
}
