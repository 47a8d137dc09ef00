package io.kubedyn.core.listener;

import io.kubedyn.core.Internal;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import javax.annotation.Nullable;

/** One attempt at a request. It holds no headers and no bodies, so it is safe to log. */
public final class RequestEvent {
  private final String method;
  private final String url;
  private final int attempt;
  private final Duration duration;
  private final OptionalInt status;
  @Nullable private final Throwable failure;
  @Nullable private final Operation operation;

  @Internal
  public RequestEvent(
      String method,
      String url,
      int attempt,
      Duration duration,
      OptionalInt status,
      @Nullable Throwable failure,
      @Nullable Operation operation) {
    this.method = method;
    this.url = url;
    this.attempt = attempt;
    this.duration = duration;
    this.status = status;
    this.failure = failure;
    this.operation = operation;
  }

  /** The HTTP method. */
  public String method() {
    return method;
  }

  /** The encoded path and query. */
  public String url() {
    return url;
  }

  /** 1 for the first attempt, more for retries. */
  public int attempt() {
    return attempt;
  }

  /** The time that the attempt took, without any wait for the connection's limits. */
  public Duration duration() {
    return duration;
  }

  /** The HTTP status; empty if no answer came. */
  public OptionalInt status() {
    return status;
  }

  /** Why no answer came. */
  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  /** The innermost operation that made the request. */
  public Optional<Operation> operation() {
    return Optional.ofNullable(operation);
  }

  @Override
  public String toString() {
    return method + " " + url + " " + (status.isPresent() ? status.getAsInt() : failure);
  }
}
