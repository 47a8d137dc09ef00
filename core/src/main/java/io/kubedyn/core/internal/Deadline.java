package io.kubedyn.core.internal;

import java.time.Duration;

/** A point on the monotonic clock by which work must end. */
public final class Deadline {
  /** Stands in for longer spans, whose nanoseconds would overflow. */
  private static final Duration CENTURY = Duration.ofDays(36_500);

  private final long endNanos;
  private final Duration span;

  private Deadline(Duration span) {
    this.span = span.compareTo(CENTURY) > 0 ? CENTURY : span;
    this.endNanos = System.nanoTime() + this.span.toNanos();
  }

  private Deadline(long endNanos, Duration span) {
    this.endNanos = endNanos;
    this.span = span;
  }

  public static Deadline after(Duration span) {
    return new Deadline(Durations.notNegative("timeout", span));
  }

  public static Deadline never() {
    return new Deadline(CENTURY);
  }

  public Deadline earlier(Deadline other) {
    return endNanos - other.endNanos <= 0 ? this : other;
  }

  public Deadline plus(Duration extra) {
    return new Deadline(endNanos + extra.toNanos(), span.plus(extra));
  }

  public long remainingNanos() {
    return Math.max(0, endNanos - System.nanoTime());
  }

  public Duration remaining() {
    return Duration.ofNanos(remainingNanos());
  }

  public boolean hasPassed() {
    return remainingNanos() == 0;
  }

  /** The pause, cut short so that it ends no later than this deadline. */
  public Duration cap(Duration pause) {
    Duration remaining = remaining();
    return pause.compareTo(remaining) < 0 ? pause : remaining;
  }

  /** The time that was allowed, as in {@code 30s}. */
  @Override
  public String toString() {
    return Durations.format(span);
  }
}
