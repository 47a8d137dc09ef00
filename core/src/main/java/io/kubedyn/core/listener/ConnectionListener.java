package io.kubedyn.core.listener;

import java.time.Duration;
import javax.annotation.Nullable;

/**
 * Receives a connection's operations, requests and warnings, for metrics, tracing or logging.
 *
 * <pre>{@code
 * Connection.builder().listener(new ConnectionListener() {
 *   public void requestEnded(RequestEvent request) {
 *     latency.record(request.duration());
 *   }
 * }).build();
 * }</pre>
 *
 * <p>Methods are called from many threads at once. The library waits for a method to return, but
 * not past the request's deadline, and for at most one second at the start and end of an operation.
 * To make these limits possible, listeners run on separate threads by default. The start and end of
 * an operation, and the events of its thread in between, arrive in order on one thread. A
 * RuntimeException from a listener is logged. Any other Throwable fails the library call.
 *
 * <p>If a listener falls hundreds of events behind, events are dropped.
 */
public interface ConnectionListener {
  /** An operation begins, on the thread that will also report its end. */
  default void operationStarted(Operation operation) {}

  /** An operation is over; {@code failure} is null if it succeeded. */
  default void operationEnded(
      Operation operation, Duration duration, @Nullable Throwable failure) {}

  /**
   * An attempt at a request begins, on the thread that will report its end. It has no status yet.
   */
  default void requestStarted(RequestEvent request) {}

  /** One attempt at a request is over. A watch is reported once the server has accepted it. */
  default void requestEnded(RequestEvent request) {}

  /** The server sent a warning, such as that an API is deprecated. It is logged as well. */
  default void warning(String text, RequestEvent request) {}

  /**
   * Whether to be called on the thread that does the work, to use its thread-locals, such as the
   * caller's current span. No deadline can end such a call, so the listener must not block. Asked
   * once, when the connection is built.
   */
  default boolean needsWorkingThread() {
    return false;
  }
}
