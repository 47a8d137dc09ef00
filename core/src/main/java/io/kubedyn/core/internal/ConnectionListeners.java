package io.kubedyn.core.internal;

import io.kubedyn.core.listener.ConnectionListener;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Tells a connection's listeners. Each working thread has one {@link ListenerThread} for as long as
 * it is in an operation, so a thread-local that is set at the start is there until the end.
 */
final class ConnectionListeners {
  private static final String WHAT = "a connection listener";

  /** Beyond this, no further thread is given to listeners that do not return. */
  private static final int MAX_OVERDUE_CALLS = 256;

  @SuppressWarnings("ThreadLocalUsage") // Per instance, because connections share nothing.
  private final ThreadLocal<ListenerThread> threads = new ThreadLocal<>();

  private final List<ConnectionListener> direct;
  private final List<ConnectionListener> guarded;
  private final AtomicInteger overdueCalls = new AtomicInteger();
  private final UnaryOperator<Runnable> inCurrentScope;

  ConnectionListeners(List<ConnectionListener> listeners, UnaryOperator<Runnable> inCurrentScope) {
    this.direct = listeners.stream().filter(ConnectionListener::needsWorkingThread).toList();
    this.guarded = listeners.stream().filter(each -> !each.needsWorkingThread()).toList();
    this.inCurrentScope = inCurrentScope;
  }

  boolean isEmpty() {
    return direct.isEmpty() && guarded.isEmpty();
  }

  /** Runs work, all of whose messages from this thread are heard on one thread. */
  <T> T onOneThread(Supplier<T> work) {
    if (guarded.isEmpty() || threads.get() != null) {
      return work.get();
    }
    try (ListenerThread thread = new ListenerThread(WHAT, overdueCalls)) {
      if (overdueCalls.get() >= MAX_OVERDUE_CALLS) {
        Callbacks.log().warn("A connection listener does not return; events are dropped");
        thread.close();
      }
      threads.set(thread);
      return work.get();
    } finally {
      threads.remove();
    }
  }

  void tell(Consumer<ConnectionListener> message, Deadline deadline) {
    tellEach(direct, message);
    if (!guarded.isEmpty()) {
      Runnable call = inCurrentScope.apply(() -> tellEach(guarded, message));
      var unused = onOneThread(() -> threads.get().call(call, deadline));
    }
  }

  private static void tellEach(
      List<ConnectionListener> listeners, Consumer<ConnectionListener> message) {
    for (ConnectionListener listener : listeners) {
      Callbacks.safely(() -> message.accept(listener));
    }
  }
}
