package io.kubedyn.core.internal.http;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Makes requests take turns: so many in flight, and optionally so many a second. */
public final class Throttle {
  private final Semaphore inFlight;
  private final long intervalNanos;
  private final long burstNanos;

  /** When the next request would be due if there were no burst. Guarded by this. */
  private long dueNanos = System.nanoTime();

  /** An infinite rate means no rate limit. */
  public Throttle(int maxInFlight, double perSecond, int burst) {
    this.inFlight = new Semaphore(maxInFlight, true);
    this.intervalNanos = (long) (1e9 / perSecond);
    this.burstNanos = intervalNanos * (burst - 1L);
  }

  /** Waits as long as the rate limit asks. */
  void awaitRate(String what, Deadline deadline, Operations operations) {
    long wait = intervalNanos == 0 ? 0 : reserve(what, deadline);
    if (wait > 0) {
      operations.pause(what, Duration.ofNanos(wait));
    }
  }

  /**
   * Runs one exchange in a slot. A slot is never held while other work is awaited or a listener
   * runs, which is why nested work cannot deadlock.
   */
  <T> T inSlot(String what, Deadline deadline, Supplier<T> exchange) {
    try {
      if (!inFlight.tryAcquire(deadline.remainingNanos(), TimeUnit.NANOSECONDS)) {
        throw new DeadlineException(
            what + ": not sent, as other requests used up maxInFlight for " + deadline);
      }
    } catch (InterruptedException e) {
      throw Interrupts.cancelled(what, e);
    }
    try {
      return exchange.get();
    } finally {
      inFlight.release();
    }
  }

  private synchronized long reserve(String what, Deadline deadline) {
    long now = System.nanoTime();
    long ahead = Math.max(0, dueNanos - now);
    if (ahead - burstNanos > deadline.remainingNanos()) {
      throw new DeadlineException(
          what + ": not sent, as the rate limit does not allow it within " + deadline);
    }
    dueNanos = now + ahead + intervalNanos;
    return ahead - burstNanos;
  }
}
