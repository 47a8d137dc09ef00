package io.kubedyn.core.internal.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Base64;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** What a YAML scalar means to kubectl, which follows neither YAML 1.1 nor 1.2 to the letter. */
final class Scalars {
  private static final String STANDARD_TAG = "tag:yaml.org,2002:";
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?([Tt ].*)?");

  private Scalars() {}

  /** The meaning of a scalar that has neither quotes nor a tag. Numbers are still as parsed. */
  static JsonElement plain(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> JsonNull.INSTANCE;
      case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE" ->
          new JsonPrimitive(true);
      case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE" ->
          new JsonPrimitive(false);
      case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" ->
          new JsonPrimitive(Double.POSITIVE_INFINITY);
      case "-.inf", "-.Inf", "-.INF" -> new JsonPrimitive(Double.NEGATIVE_INFINITY);
      case ".nan", ".NaN", ".NAN" -> new JsonPrimitive(Double.NaN);
      default -> {
        Number number = Numbers.parseYaml(text);
        yield number == null ? new JsonPrimitive(text) : new JsonPrimitive(number);
      }
    };
  }

  /** The meaning of a scalar with a tag. An unknown tag makes a string. */
  static JsonElement tagged(String tag, String text) {
    String type = tag.startsWith(STANDARD_TAG) ? tag.substring(STANDARD_TAG.length()) : "";
    JsonElement value = plain(text);
    Number number = numberIn(value);
    JsonElement typed =
        switch (type) {
          case "null" -> value.isJsonNull() ? value : null;
          case "bool" -> value instanceof JsonPrimitive flag && flag.isBoolean() ? value : null;
          case "int" -> number == null || number instanceof Double ? null : value;
          case "float" -> number == null ? null : new JsonPrimitive(number.doubleValue());
          case "timestamp" -> DATE.matcher(text).matches() ? new JsonPrimitive(text) : null;
          case "binary" -> binary(text);
          default -> new JsonPrimitive(text);
        };
    if (typed == null) {
      throw new Refusal("a value does not fit its tag !!" + type);
    }
    return typed;
  }

  static boolean isMergeTag(String tag) {
    return tag.equals(STANDARD_TAG + "merge");
  }

  static JsonElement asValue(JsonElement scalar) {
    Number number = numberIn(scalar);
    return number == null ? scalar : Numbers.toJson(number);
  }

  static String asKey(JsonElement scalar) {
    if (!scalar.isJsonPrimitive()) {
      throw new Refusal(
          scalar.isJsonNull()
              ? "a key is empty or null; quote it"
              : "a key is a mapping or a list");
    }
    Number number = numberIn(scalar);
    return number == null ? scalar.getAsString() : Numbers.toKey(number);
  }

  /** Replaces each half of a surrogate pair that stands alone, as Go's JSON reader does. */
  static String wellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        StringBuilder mended = new StringBuilder(text.length());
        text.codePoints()
            .forEach(
                c ->
                    mended.appendCodePoint(
                        Character.getType(c) == Character.SURROGATE ? 0xFFFD : c));
        return mended.toString();
      }
    }
    return text;
  }

  @Nullable
  private static Number numberIn(JsonElement value) {
    return value instanceof JsonPrimitive scalar && scalar.isNumber() ? scalar.getAsNumber() : null;
  }

  /** The decoded bytes as text, with U+FFFD for each byte that is not UTF-8. */
  @Nullable
  private static JsonElement binary(String base64) {
    ByteBuffer bytes;
    try {
      bytes =
          ByteBuffer.wrap(Base64.getDecoder().decode(base64.replace("\n", "").replace("\r", "")));
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
    CharBuffer text = CharBuffer.allocate(bytes.remaining());
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(bytes, text, true).isError()) {
      bytes.get();
      text.put('\uFFFD');
    }
    return new JsonPrimitive(text.flip().toString());
  }
}
