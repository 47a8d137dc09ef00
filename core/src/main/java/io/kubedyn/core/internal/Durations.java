package io.kubedyn.core.internal;

import java.time.Duration;

/** Checks and prints the durations that users give. */
public final class Durations {
  private Durations() {}

  public static Duration positive(String what, Duration duration) {
    if (duration.isNegative() || duration.isZero()) {
      throw new IllegalArgumentException(what + " must be positive, but is " + duration);
    }
    return duration;
  }

  public static Duration notNegative(String what, Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException(what + " must not be negative, but is " + duration);
    }
    return duration;
  }

  /** In the largest unit that is exact: {@code 250ms}, {@code 90s} or {@code 5m}. */
  public static String format(Duration duration) {
    if (duration.toMillisPart() != 0) {
      return duration.toMillis() + "ms";
    }
    return duration.toSecondsPart() != 0 || duration.toMinutes() == 0
        ? duration.toSeconds() + "s"
        : duration.toMinutes() + "m";
  }
}
