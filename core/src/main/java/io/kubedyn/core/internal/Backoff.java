package io.kubedyn.core.internal;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double up to a cap, with jitter so that clients fall out of step. For one thread. */
public final class Backoff {
  private static final Duration FIRST = Duration.ofMillis(50);

  private final Duration cap;
  private Duration next = FIRST;

  /** From 50 ms up to the cap. */
  public Backoff(Duration cap) {
    this.cap = cap;
  }

  /** The next pause, shortened at random by up to a quarter. */
  public Duration next() {
    Duration pause = next.compareTo(cap) < 0 ? next : cap;
    next = pause.multipliedBy(2);
    return pause.minusNanos(ThreadLocalRandom.current().nextLong(pause.toNanos() / 4 + 1));
  }

  public void reset() {
    next = FIRST;
  }
}
