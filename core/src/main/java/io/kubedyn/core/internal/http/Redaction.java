package io.kubedyn.core.internal.http;

import com.google.gson.JsonElement;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.secret.SecretMask;
import io.kubedyn.core.internal.text.ServerMessages;
import java.util.function.UnaryOperator;

/** Takes a Secret's values out of what the server says, since it quotes what it refuses. */
final class Redaction {
  private static final String MASK = "[redacted]";

  /** Shorter values turn up in ordinary words; those are masked only where they are quoted. */
  private static final int SHORTEST_SEARCHED = 4;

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
      int kept = ServerMessages.lengthWithoutValues(text);
      String redacted = ServerMessages.maskQuotedValues(text.substring(kept), MASK);
      return text.substring(0, kept) + values.apply(redacted);
    };
  }
}
