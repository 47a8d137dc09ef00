package io.kubedyn.core.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.annotation.Nullable;
import okhttp3.Headers;

/** An answer, read to its end. */
public final class ApiResponse {
  private static final Pattern WARNING = Pattern.compile("299 \\S+ \"((?:[^\"\\\\]++|\\\\.)*+)\"");

  private static final Set<Integer> SELF_EXPLAINING = Set.of(204, 304, 401, 403, 429);

  private final ApiRequest request;
  private final int code;
  private final Headers headers;
  private final byte[] body;
  @Nullable private final EventStream stream;
  private final Optional<JsonObject> json;
  private final Redaction redaction;

  ApiResponse(
      ApiRequest request,
      int code,
      Headers headers,
      byte[] body,
      @Nullable EventStream stream,
      Supplier<Optional<JsonObject>> readStored) {
    this.stream = stream;
    this.request = request;
    this.code = code;
    this.headers = headers;
    this.body = body;
    this.json = parse(body);
    this.redaction = new Redaction(request, code, json, readStored);
  }

  public int code() {
    return code;
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  /** The body. It is parsed once, and the tree is the caller's to keep. */
  public JsonObject json() {
    return tryJson()
        .orElseThrow(
            () ->
                new KubeException(
                    request.description
                        + ": the answer ("
                        + code
                        + ", "
                        + header("Content-Type").orElse("no content type")
                        + ") is not a JSON object; is this address a Kubernetes API server?"));
  }

  /** The body as UTF-8. */
  public String text() {
    return new String(body, UTF_8);
  }

  /** The open body of a streaming request, which the caller must close. */
  public EventStream stream() {
    return requireNonNull(stream, "the request was not for a stream");
  }

  /** The texts of the server's warnings. */
  public List<String> warnings() {
    if (headers.get("Warning") == null) {
      return List.of();
    }
    return headers.values("Warning").stream()
        .flatMap(header -> WARNING.matcher(header).results())
        .map(warning -> redaction.warning(warning.group(1).replaceAll("\\\\(.)", "$1")))
        .toList();
  }

  Redaction redaction() {
    return redaction;
  }

  byte[] body() {
    return body;
  }

  boolean isSuccess() {
    return code / 100 == 2 || code == 304;
  }

  Optional<Duration> retryAfter() {
    return header("Retry-After")
        .filter(seconds -> seconds.matches("\\d{1,9}"))
        .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)));
  }

  Optional<JsonObject> tryJson() {
    return json;
  }

  /**
   * Whether it is declared as JSON but is only the start of an object, and its code alone does not
   * tell.
   */
  boolean isCutShort() {
    return json.isEmpty()
        && !SELF_EXPLAINING.contains(code)
        && header("Content-Type").orElse("").startsWith("application/json")
        && (body.length == 0 ? code / 100 == 2 || code == 404 : body[0] == '{');
  }

  private static Optional<JsonObject> parse(byte[] body) {
    if (body.length == 0) {
      return Optional.empty();
    }
    try {
      return Json.parse(body) instanceof JsonObject object ? Optional.of(object) : Optional.empty();
    } catch (JsonParseException e) {
      return Optional.empty();
    }
  }

  /** The start of a body that is not JSON, on one line. */
  String excerpt() {
    String text =
        new String(body, 0, Math.min(body.length, 1 << 14), UTF_8)
            // A health check lists all that passed, which would crowd out what failed.
            .replaceAll("(?m)^\\[\\+].*", "")
            .replaceAll("[\\s\\p{Cntrl}]+", " ")
            .strip();
    return text.substring(0, Math.min(text.length(), 300));
  }
}
