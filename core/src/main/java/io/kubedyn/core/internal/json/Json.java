package io.kubedyn.core.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Strict, lossless reading, writing and comparing of Gson trees. */
public final class Json {
  /** Deeper trees would overflow the stack of the code that walks them. */
  private static final int MAX_DEPTH = 1000;

  /** From this length on, a text costs more than looking it up. */
  private static final int LONG_TEXT = 16 << 10;

  private Json() {}

  /**
   * One instance for each long text, so that an object and the server's copies of it share their
   * bulk.
   */
  static String shared(String text) {
    return text.length() < LONG_TEXT ? text : text.intern();
  }

  /** Lets what is parsed from now on share the long texts of a tree. */
  public static void shareLongTexts(JsonElement value) {
    if (value instanceof JsonObject object) {
      object.asMap().values().forEach(Json::shareLongTexts);
    } else if (value instanceof JsonArray list) {
      list.forEach(Json::shareLongTexts);
    } else if (isString(value)) {
      var unused = shared(value.getAsString());
    }
  }

  /**
   * Parses exactly one JSON value. Numbers keep their digits.
   *
   * @throws JsonParseException with the position of the fault, and none of the text
   */
  public static JsonElement parse(String text) {
    return parse(new StringReader(text));
  }

  /** As {@link #parse(String)}, from UTF-8. */
  public static JsonElement parse(byte[] utf8) {
    return parse(new InputStreamReader(new ByteArrayInputStream(utf8), UTF_8));
  }

  private static JsonElement parse(Reader text) {
    JsonReader reader = JsonReaders.strict(text);
    try {
      JsonElement value = JsonReaders.read(reader, MAX_DEPTH);
      if (reader.peek() != JsonToken.END_DOCUMENT) {
        throw new IOException("more follows in " + reader);
      }
      return value;
    } catch (IOException e) {
      Matcher position =
          Pattern.compile("at line \\d+ column \\d+").matcher(String.valueOf(e.getMessage()));
      throw new JsonParseException(
          "not valid JSON" + (position.find() ? " " + position.group() : ""));
    }
  }

  /** Compact JSON that a YAML parser reads alike, as the server parses the body of an apply so. */
  public static String write(JsonElement value) {
    String json = value.toString();
    StringBuilder escaped = null;
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if ((c >= 0x7F && c <= 0x9F) || c == 0xFEFF || c >= 0xFFFE) {
        if (escaped == null) {
          escaped = new StringBuilder(json.length() + 16).append(json, 0, i);
        }
        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else if (escaped != null) {
        escaped.append(c);
      }
    }
    return escaped == null ? json : escaped.toString();
  }

  /** Equality with exact numbers. Gson's own compares them as doubles. */
  @SuppressWarnings("ReferenceEquality") // Variants of an object share most of their trees.
  public static boolean equal(@Nullable JsonElement a, @Nullable JsonElement b) {
    if (a == b) {
      return true;
    }
    if (a instanceof JsonObject x && b instanceof JsonObject y) {
      for (Map.Entry<String, JsonElement> member : x.entrySet()) {
        if (!equal(member.getValue(), y.get(member.getKey()))) {
          return false;
        }
      }
      return x.size() == y.size();
    }
    if (a instanceof JsonArray x && b instanceof JsonArray y) {
      return x.size() == y.size()
          && IntStream.range(0, x.size()).allMatch(i -> equal(x.get(i), y.get(i)));
    }
    if (a instanceof JsonPrimitive x
        && x.isNumber()
        && b instanceof JsonPrimitive y
        && y.isNumber()) {
      if (x.getAsString().equals(y.getAsString())) {
        return true;
      }
      BigDecimal left = decimal(x);
      BigDecimal right = decimal(y);
      return left != null && right != null && left.compareTo(right) == 0;
    }
    return Objects.equals(a, b);
  }

  /** What lies under these keys, or null if any is missing or leads through something else. */
  @Nullable
  public static JsonElement at(@Nullable JsonElement root, String... keys) {
    JsonElement current = root;
    for (String key : keys) {
      current = current instanceof JsonObject object ? object.get(key) : null;
    }
    return current == null || current.isJsonNull() ? null : current;
  }

  /** The text of the scalar under these keys, or an empty string. */
  public static String text(@Nullable JsonElement root, String... keys) {
    return at(root, keys) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  /** The whole number under these keys, if it is one and fits a long. */
  public static OptionalLong integer(@Nullable JsonElement root, String... keys) {
    BigDecimal number =
        at(root, keys) instanceof JsonPrimitive value && value.isNumber() ? decimal(value) : null;
    try {
      return number == null ? OptionalLong.empty() : OptionalLong.of(number.longValueExact());
    } catch (ArithmeticException e) {
      return OptionalLong.empty();
    }
  }

  /** Whether the boolean {@code true} lies under these keys. */
  public static boolean isTrue(@Nullable JsonElement root, String... keys) {
    return at(root, keys) instanceof JsonPrimitive value
        && value.isBoolean()
        && value.getAsBoolean();
  }

  /** The objects in the list under these keys, uncopied. Other elements are passed over. */
  public static List<JsonObject> objects(@Nullable JsonElement root, String... keys) {
    return elements(root, keys)
        .filter(JsonElement::isJsonObject)
        .map(JsonElement::getAsJsonObject)
        .toList();
  }

  /** The scalars in the list under these keys, as text. */
  public static List<String> strings(@Nullable JsonElement root, String... keys) {
    return elements(root, keys)
        .filter(JsonElement::isJsonPrimitive)
        .map(JsonElement::getAsString)
        .toList();
  }

  /** The scalars in the object under these keys, as text. */
  public static Map<String, String> stringMap(@Nullable JsonElement root, String... keys) {
    Map<String, String> map = new LinkedHashMap<>();
    if (at(root, keys) instanceof JsonObject object) {
      for (Map.Entry<String, JsonElement> member : object.entrySet()) {
        if (member.getValue().isJsonPrimitive()) {
          map.put(member.getKey(), member.getValue().getAsString());
        }
      }
    }
    return Collections.unmodifiableMap(map);
  }

  /** Whether the value is missing, null, {@code []} or <code>{}</code>. */
  public static boolean isEmpty(@Nullable JsonElement value) {
    return value == null
        || value.isJsonNull()
        || (value instanceof JsonObject object && object.isEmpty())
        || (value instanceof JsonArray array && array.isEmpty());
  }

  /**
   * A copy of an object in which its own members and its metadata may be changed. The rest is
   * shared.
   */
  public static JsonObject copyOfTop(JsonObject object) {
    JsonObject copy = new JsonObject();
    object
        .asMap()
        .forEach((key, value) -> copy.add(key, key.equals("metadata") ? value.deepCopy() : value));
    return copy;
  }

  /** Whether the value is a JSON string. */
  public static boolean isString(@Nullable JsonElement value) {
    return value instanceof JsonPrimitive primitive && primitive.isString();
  }

  /** About how many bytes of heap a tree takes. */
  public static long weight(JsonElement value) {
    long weight = 64;
    if (value instanceof JsonObject object) {
      for (Map.Entry<String, JsonElement> member : object.entrySet()) {
        weight += 64 + member.getKey().length() + weight(member.getValue());
      }
    } else if (value instanceof JsonArray list) {
      for (JsonElement element : list) {
        weight += weight(element);
      }
    } else if (isString(value)) {
      weight += value.getAsString().length();
    }
    return weight;
  }

  private static Stream<JsonElement> elements(@Nullable JsonElement root, String... keys) {
    return at(root, keys) instanceof JsonArray array ? array.asList().stream() : Stream.empty();
  }

  @Nullable
  private static BigDecimal decimal(JsonPrimitive number) {
    try {
      return number.getAsBigDecimal();
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
