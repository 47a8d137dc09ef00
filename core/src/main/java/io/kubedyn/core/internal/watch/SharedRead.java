package io.kubedyn.core.internal.watch;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * One read from the server that many threads share, and its last result.
 *
 * <p>The read runs on a thread of its own and under a deadline of its own, so that no caller's
 * interrupt or deadline reaches the others. One runs at a time: however many callers arrive during
 * a read, they cost one more.
 */
public final class SharedRead<T> {
  /** A result, and the {@link System#nanoTime} at which its read began. */
  public record Reading<T>(T value, long began) {
    public boolean beganAfter(long moment) {
      return began - moment > 0;
    }
  }

  private record Running<T>(Future<Reading<T>> result, long began) {}

  private final Connection connection;
  private final String what;
  private final Duration timeout;
  private final Supplier<T> read;

  @Nullable private volatile Reading<T> last;

  /** Guarded by this. */
  @Nullable private Running<T> running;

  public SharedRead(Connection connection, String what, Duration timeout, Supplier<T> read) {
    this.timeout = timeout;
    this.connection = connection;
    this.what = what;
    this.read = read;
  }

  /** The result of a read that began after the moment. */
  public Reading<T> after(long moment) {
    return after(moment, older -> false);
  }

  /** As {@link #after(long)}, or an older result that is good enough. */
  public Reading<T> after(long moment, Predicate<Reading<T>> goodEnough) {
    Operations operations = connection.operations();
    while (true) {
      Reading<T> seen = last;
      if (seen != null && (seen.beganAfter(moment) || goodEnough.test(seen))) {
        return seen;
      }
      Running<T> next = successorOf(seen);
      if (next == null) {
        continue;
      }
      try {
        var unused = operations.await(what, next.result(), operations.deadline());
      } catch (KubeException e) {
        // How an earlier read failed says nothing of how the server is now.
        if (next.began() - moment > 0 || !next.result().isDone()) {
          throw e;
        }
      }
    }
  }

  /** Stops the read under way, which nobody waits for any more. */
  public synchronized void cancel() {
    if (running != null) {
      running.result().cancel(true);
    }
  }

  /** The read that follows the one seen, begun if need be; null if it has ended already. */
  @Nullable
  @SuppressWarnings("ReferenceEquality") // Asks whether the field has been set since.
  private synchronized Running<T> successorOf(@Nullable Reading<T> seen) {
    if (last != seen) {
      return null;
    }
    if (running == null || running.result().isDone()) {
      Interrupts.check(what);
      long began = System.nanoTime();
      running = new Running<>(connection.operations().start(() -> run(began)), began);
    }
    return running;
  }

  private Reading<T> run(long began) {
    Deadline deadline = Deadline.after(timeout);
    Reading<T> reading = new Reading<>(connection.operations().detached(deadline, read), began);
    synchronized (this) {
      last = reading;
      running = null;
    }
    return reading;
  }
}
