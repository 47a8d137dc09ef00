package io.kubedyn.core.internal.report;

import com.google.gson.JsonObject;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;

/** How reports name an object in JSON. */
public final class RefJson {
  private RefJson() {}

  public static JsonObject write(ObjectRef ref) {
    JsonObject json = new JsonObject();
    json.addProperty("apiVersion", ref.gvk().apiVersion());
    json.addProperty("kind", ref.gvk().kind());
    json.addProperty("namespace", ref.namespace().orElse(""));
    json.addProperty("name", ref.name());
    return json;
  }

  public static ObjectRef read(JsonObject json) {
    return ObjectRef.of(
        GroupVersionKind.of(Json.text(json, "apiVersion"), Json.text(json, "kind")),
        Json.text(json, "namespace"),
        Json.text(json, "name"));
  }
}
