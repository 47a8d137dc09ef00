package io.kubedyn.testkit;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** Reads and makes JSON trees. What is missing reads as empty. */
final class Trees {
  private static final Gson GSON = new Gson();

  private Trees() {}

  static JsonObject of(Map<String, ?> fields) {
    return GSON.toJsonTree(fields).getAsJsonObject();
  }

  static JsonObject object(JsonObject root, String... keys) {
    return at(root, keys) instanceof JsonObject object ? object : new JsonObject();
  }

  static List<JsonObject> objects(JsonObject root, String... keys) {
    return at(root, keys) instanceof JsonArray list
        ? list.asList().stream().map(JsonElement::getAsJsonObject).toList()
        : List.of();
  }

  static String text(JsonObject root, String... keys) {
    return at(root, keys) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  static String time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** The path of a namespaced object of the core group. */
  static String path(String resource, JsonObject object) {
    return Api.namespacePath(text(object, "metadata", "namespace"))
        + "/"
        + resource
        + "/"
        + text(object, "metadata", "name");
  }

  @Nullable
  private static JsonElement at(JsonObject root, String... keys) {
    JsonElement value = root;
    for (String key : keys) {
      value = value instanceof JsonObject object ? object.get(key) : null;
    }
    return value;
  }
}
