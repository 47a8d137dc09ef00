package io.kubedyn.core.internal.http;

import com.google.gson.JsonElement;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.secret.SecretMask;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
    SecretMask values = new SecretMask(MASK, SHORTEST_SEARCHED);
    if (request.body != null) {
      JsonElement body = Json.parse(request.body);
      Json.objects(body).forEach(operation -> values.add(operation.get("value")));
      values.add(Json.at(body, "data"));
      values.add(Json.at(body, "stringData"));
    }

    return text -> {
      Matcher harmless = HARMLESS.matcher(text);
      int kept = harmless.lookingAt() ? harmless.end() : 0;
      String redacted = QUOTED.matcher(text.substring(kept)).replaceAll("$1" + MASK);
      return text.substring(0, kept) + values.apply(redacted);
    };
  }
}
