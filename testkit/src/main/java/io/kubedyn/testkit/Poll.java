package io.kubedyn.testkit;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits in small steps, so that a test loses little time after the event. */
final class Poll {
  static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final long STEP_MILLIS = 25;

  private Poll() {}

  static void until(String event, BooleanSupplier happened) {
    long start = System.nanoTime();
    while (!happened.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new ControlPlaneException(
            "Timed out after " + PATIENCE.toSeconds() + " s waiting for " + event);
      }
      try {
        Thread.sleep(STEP_MILLIS);
      } catch (InterruptedException e) {
        throw ControlPlaneException.interrupted(event, e);
      }
    }
  }
}
