package io.kubedyn.discovery;

import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Keeps discovery from being read off a server that is still starting. Such a server leaves out
 * whole groups, with nothing to show that it does. Asking costs a request, so it is done only after
 * a doubt, or before the first kind is called missing.
 */
final class StartUp {
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

  private final Connection connection;
  private volatile long doubtsSettled;
  private volatile boolean required;
  private volatile boolean confirmed;

  StartUp(Connection connection) {
    this.connection = connection;
  }

  /** Makes the next read ask, unless an earlier one has. */
  void require() {
    required = true;
  }

  /** Whether the server has ever been asked, and was not starting. */
  boolean isConfirmed() {
    return confirmed;
  }

  /** Reads once the server has started, and again if the read itself met an outage. */
  <T> T after(Supplier<T> read) {
    settleDoubts();
    T result = read.get();
    return settleDoubts() ? read.get() : result;
  }

  /** Returns whether there was any. */
  private boolean settleDoubts() {
    long doubts = connection.transport().doubts();
    if (doubts == doubtsSettled && (confirmed || !required)) {
      return false;
    }
    Deadline deadline = connection.operations().deadline(connection.transport().timeout());
    Backoff backoff = new Backoff(LONGEST_PAUSE);
    while (connection.transport().isStarting()) {
      Duration pause = backoff.next();
      if (pause.compareTo(deadline.remaining()) >= 0) {
        throw new UnavailableException(
            "discover the served kinds: the server is still starting", null);
      }
      connection.operations().pause("discover", pause);
    }
    doubtsSettled = doubts;
    confirmed = true;
    return true;
  }
}
