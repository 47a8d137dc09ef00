package io.kubedyn.core.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Takes a Secret's values out of what the server says, since it quotes what it refuses. */
final class Redaction {
  private static final String MASK = "[redacted]";

  /** Shorter values turn up in ordinary words; the patterns below catch those where quoted. */
  private static final int SHORTEST_SEARCHED = 4;

  /** The server's own ways of quoting. A refused patch is quoted with all the stored values. */
  private static final Pattern QUOTED =
      Pattern.compile(
          "(?s)(Invalid value: |, got )(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|&?[\\w.]*[{\\[].*[}\\]])");

  /** Beginnings that quote no value, and that are read by code: a value must not garble them. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?s)Internal error occurred: failed calling webhook \"[^\"]*\"|(conflicts? with|Apply failed with) .*|.* is forbidden: (?=status unknown for quota).*");

  private Redaction() {}

  /** The filter for the server's words about this request. */
  static UnaryOperator<String> of(ApiRequest request) {
    if (request.type == null || !request.type.groupResource().equals("secrets")) {
      return UnaryOperator.identity();
    }
    List<String> values = new ArrayList<>();
    if (request.body != null) {
      JsonElement body = Json.parse(request.body);
      Json.objects(body).forEach(operation -> collect(operation.get("value"), values));
      collect(Json.at(body, "data"), values);
      collect(Json.at(body, "stringData"), values);
    }
    values.removeIf(value -> value.length() < SHORTEST_SEARCHED);
    values.sort(Comparator.comparingInt(String::length).reversed());
    return text -> {
      Matcher harmless = HARMLESS.matcher(text);
      int kept = harmless.lookingAt() ? harmless.end() : 0;
      String redacted = QUOTED.matcher(text.substring(kept)).replaceAll("$1" + MASK);
      for (String value : values) {
        redacted = redacted.replace(value, MASK);
      }
      return text.substring(0, kept) + redacted;
    };
  }

  private static void collect(@Nullable JsonElement value, List<String> values) {
    if (value instanceof JsonObject object) {
      object.asMap().values().forEach(member -> collect(member, values));
    } else if (value instanceof JsonArray array) {
      array.forEach(element -> collect(element, values));
    } else if (value instanceof JsonPrimitive scalar) {
      values.add(scalar.getAsString());
      decoded(scalar.getAsString()).ifPresent(values::add);
    }
  }

  private static Optional<String> decoded(String base64) {
    try {
      return Optional.of(new String(Base64.getDecoder().decode(base64), UTF_8));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
