package io.kubedyn.core.listener;

import java.time.Duration;
import javax.annotation.Nullable;

/**
 * Hears of a connection's operations, requests and warnings.
 *
 * <pre>{@code
 * Connection.builder().listener(new ConnectionListener() {
 *   public void requestEnded(RequestEvent request) {
 *     latency.record(request.duration());
 *   }
 * }).build();
 * }</pre>
 *
 * <p>Methods are called from many threads at once, and hold up the work while they run. What they
 * throw is logged and otherwise ignored.
 */
public interface ConnectionListener {
  /** An operation begins, on the thread that will also report its end. */
  default void operationStarted(Operation operation) {}

  /** An operation is over; {@code failure} is null if it succeeded. */
  default void operationEnded(
      Operation operation, Duration duration, @Nullable Throwable failure) {}

  /** One attempt at a request is over. A watch is reported once the server has accepted it. */
  default void requestEnded(RequestEvent request) {}

  /** The server sent a warning, such as that an API is deprecated. It is logged as well. */
  default void warning(String text, RequestEvent request) {}
}
