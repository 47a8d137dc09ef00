package io.kubedyn.core.internal.http;

import io.kubedyn.core.Names;
import io.kubedyn.core.ResourceType;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** What to send. Built by one thread, then handed to the {@link Transport}. */
public final class ApiRequest {
  final String method;
  final String description;
  final List<String> path;
  final Map<String, String> query = new LinkedHashMap<>();
  final Map<String, String> headers = new LinkedHashMap<>(Map.of("Accept", "application/json"));
  @Nullable String body;
  String contentType = "application/json";
  boolean repeatable;
  boolean quiet;
  boolean divisible;
  Runnable beforeSend = () -> {};
  @Nullable ResourceType type;

  /** Null unless the answer is a stream. */
  @Nullable Duration longestSilence;

  /**
   * A request for these path segments.
   *
   * @param description begins the message of any exception, as in {@code get Pod shop/web}
   */
  public ApiRequest(String method, String description, List<String> path) {
    this.method = method;
    this.description = description;
    this.path = List.copyOf(path);
    this.path.forEach(segment -> Names.checkPathSegment("path segment", segment));
    this.repeatable = method.equals("GET");
  }

  /** Adds a query parameter, unless its value is empty. */
  public ApiRequest query(String name, String value) {
    if (!value.isEmpty()) {
      query.put(name, value);
    }
    return this;
  }

  public ApiRequest header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  public ApiRequest body(String contentType, String body) {
    this.contentType = contentType;
    this.body = body;
    return this;
  }

  /** Says whether sending the request twice does what sending it once does. */
  public ApiRequest repeatable(boolean repeatable) {
    this.repeatable = repeatable;
    return this;
  }

  /** Names the type that the request is about, which tells what a 404 means and what to redact. */
  public ApiRequest about(ResourceType type) {
    this.type = type;
    return this;
  }

  /**
   * Leaves a successful answer open, as {@link ApiResponse#stream()}. It takes no slot in flight.
   */
  public ApiRequest streaming(Duration longestSilence) {
    this.longestSilence = longestSilence;
    return this;
  }

  /** Sets a check that runs before each attempt, and stops the request by throwing. */
  public ApiRequest beforeSend(Runnable check) {
    this.beforeSend = check;
    return this;
  }

  /** Says whether to keep the server's warnings from the log and the listeners. */
  public ApiRequest quiet(boolean quiet) {
    this.quiet = quiet;
    return this;
  }

  /** Says that a smaller part could be asked for instead, if the answer is large. */
  public ApiRequest divisible(boolean divisible) {
    this.divisible = divisible;
    return this;
  }
}
