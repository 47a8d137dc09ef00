package io.kubedyn.core.internal.http;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.secret.SecretMask;
import io.kubedyn.core.internal.text.ServerMessages;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * Takes a Secret's values out of one answer. The server quotes what it refuses, and admission may
 * also quote stored values that the request does not carry. Those are read when admission has
 * spoken, and if they cannot be, its words are withheld.
 */
final class Redaction {
  private static final String MASK = "[redacted]";
  private static final String WITHHELD =
      "[withheld, as it may quote a value of the Secret that could not be read to mask it]";

  /** Shorter values turn up in ordinary words; those are masked only where they are quoted. */
  private static final int SHORTEST_SEARCHED = 4;

  private static final Set<String> WITHOUT_VALUES = Set.of("apiVersion", "kind", "metadata");

  private final ApiRequest request;
  private final int code;
  private final Optional<JsonObject> answer;
  private final Supplier<Optional<JsonObject>> readStored;
  private boolean looked;
  @Nullable private JsonObject stored;

  /**
   * For one thread.
   *
   * @param readStored gives the Secret, an empty object if there is none, or nothing if unknown
   */
  Redaction(
      ApiRequest request,
      int code,
      Optional<JsonObject> answer,
      Supplier<Optional<JsonObject>> readStored) {
    this.request = request;
    this.code = code;
    this.answer = answer;
    this.readStored = readStored;
  }

  /** Whether admission wrote part of this refusal, and with it the reason and the causes. */
  boolean isFromAdmission(String message) {
    return isAdmitted() && ServerMessages.startOfAdmissionText(message).isPresent();
  }

  String message(String text) {
    return isFromAdmission(text) ? admissionText(text) : serverText(text);
  }

  String warning(String text) {
    return isAdmitted() && !ServerMessages.isOwnWarning(text)
        ? admissionText(text)
        : serverText(text);
  }

  String serverText(String text) {
    return isAboutSecret() ? mask(text, carried()) : text;
  }

  String admissionText(String text) {
    int start = ServerMessages.startOfAdmissionText(text).orElse(0);
    return maskedWithStored(text).orElseGet(() -> serverText(text.substring(0, start)) + WITHHELD);
  }

  /** Empty if the values that admission saw are not known. */
  Optional<String> maskedWithStored(String text) {
    if (!looked) {
      looked = true;
      stored = seenByAdmission().orElse(null);
    }
    if (stored == null) {
      return Optional.empty();
    }
    SecretMask values = carried();
    addValues(stored, values);
    // A mutating webhook may have added some.
    answer.ifPresent(secret -> addValues(secret, values));
    int start = ServerMessages.startOfAdmissionText(text).orElse(0);
    return Optional.of(
        serverText(text.substring(0, start))
            + values.applyToShortWords(
                values.apply(ServerMessages.maskQuotedValues(text.substring(start), MASK))));
  }

  private Optional<JsonObject> seenByAdmission() {
    if (request.method.equals("POST") || code == 201) {
      return Optional.of(new JsonObject());
    }
    boolean written = code / 100 == 2 && !isDryRun();
    // What a write has replaced or deleted can no longer be read.
    return written && !leavesValues() ? Optional.empty() : readStored.get();
  }

  private boolean isDryRun() {
    return request.query.containsKey("dryRun")
        || (request.method.equals("DELETE")
            && request.body != null
            && !Json.isEmpty(Json.at(Json.parse(request.body), "dryRun")));
  }

  /** An apply is no such patch: it removes the keys that it no longer sends. */
  private boolean leavesValues() {
    if (!request.method.equals("PATCH")
        || request.body == null
        || request.contentType.contains("apply-patch")) {
      return false;
    }
    JsonElement body = Json.parse(request.body);
    return body instanceof JsonObject patch
        ? WITHOUT_VALUES.containsAll(patch.keySet())
        : Json.objects(body).stream()
            .allMatch(
                step -> Json.text(step, "path").startsWith("/metadata/") && !step.has("from"));
  }

  private boolean isAboutSecret() {
    return request.type != null && request.type.groupResource().equals("secrets");
  }

  private boolean isAdmitted() {
    return isAboutSecret() && !request.method.equals("GET");
  }

  private SecretMask carried() {
    SecretMask values = new SecretMask(MASK, SHORTEST_SEARCHED);
    if (request.body != null) {
      JsonElement body = Json.parse(request.body);
      Json.objects(body).forEach(operation -> values.add(operation.get("value")));
      addValues(body, values);
    }
    return values;
  }

  private static void addValues(JsonElement secret, SecretMask values) {
    values.add(Json.at(secret, "data"));
    values.add(Json.at(secret, "stringData"));
    // A tool's copy of the Secret may hold earlier values.
    for (String annotation : Json.stringMap(secret, "metadata", "annotations").values()) {
      if (annotation.startsWith("{")) {
        try {
          addValues(Json.parse(annotation), values);
        } catch (JsonParseException notACopy) {
          // It is other text that begins with a brace.
        }
      }
    }
  }

  private static String mask(String text, SecretMask values) {
    int kept = ServerMessages.lengthWithoutValues(text);
    return text.substring(0, kept)
        + values.apply(ServerMessages.maskQuotedValues(text.substring(kept), MASK));
  }
}
