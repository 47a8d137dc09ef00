package io.kubedyn.core.internal.json;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.ToNumberPolicy;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.kubedyn.core.internal.compat.Libraries;
import java.io.IOException;
import java.io.Reader;
import java.lang.reflect.Method;
import java.util.Optional;

/** Makes Gson's readers behave alike in every supported version, as far as it allows. */
public final class JsonReaders {
  private static final String READER = "com.google.gson.stream.JsonReader";

  /** From 2.12 on, Gson stops at 255 levels unless it is told otherwise. Before, it never does. */
  private static final Optional<Method> NESTING_LIMIT = Libraries.method(READER, "setNestingLimit");

  /** Before 2.11, Gson also takes control characters in strings, and keywords in any case. */
  private static final Optional<Method> STRICTNESS = Libraries.method(READER, "setStrictness");

  private JsonReaders() {}

  /** A strict reader that leaves it to its caller to limit the depth. */
  public static JsonReader strict(Reader text) {
    JsonReader reader = new JsonReader(text);
    try {
      if (NESTING_LIMIT.isPresent()) {
        Libraries.call(NESTING_LIMIT.get(), reader, Integer.MAX_VALUE);
      }
      if (STRICTNESS.isPresent()) {
        Method setter = STRICTNESS.get();
        Libraries.call(setter, reader, setter.getParameterTypes()[0].getField("STRICT").get(null));
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot set up Gson's reader", e);
    }
    return reader;
  }

  /** One value, whose numbers keep their digits. Gson's own parser turns strictness off. */
  static JsonElement read(JsonReader reader, int levelsLeft) throws IOException {
    JsonToken token = reader.peek();
    if (levelsLeft == 0 && (token == JsonToken.BEGIN_OBJECT || token == JsonToken.BEGIN_ARRAY)) {
      throw new IOException("too deep in " + reader);
    }
    switch (token) {
      case BEGIN_OBJECT -> {
        JsonObject object = new JsonObject();
        for (reader.beginObject(); reader.hasNext(); ) {
          object.add(reader.nextName(), read(reader, levelsLeft - 1));
        }
        reader.endObject();
        return object;
      }
      case BEGIN_ARRAY -> {
        JsonArray array = new JsonArray();
        for (reader.beginArray(); reader.hasNext(); ) {
          array.add(read(reader, levelsLeft - 1));
        }
        reader.endArray();
        return array;
      }
      case STRING -> {
        return new JsonPrimitive(Json.shared(reader.nextString()));
      }
      case NUMBER -> {
        return new JsonPrimitive(ToNumberPolicy.LAZILY_PARSED_NUMBER.readNumber(reader));
      }
      case BOOLEAN -> {
        return new JsonPrimitive(reader.nextBoolean());
      }
      default -> {
        reader.nextNull();
        return JsonNull.INSTANCE;
      }
    }
  }
}
