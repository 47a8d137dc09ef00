package io.kubedyn.apply.internal.run;

import io.kubedyn.core.internal.Deadline;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * How objects are waited for.
 *
 * @param readyTimeout empty if the user did not ask to wait for the members
 */
public record WaitRules(
    Optional<Duration> readyTimeout,
    Readiness readiness,
    Supplier<Waiter> waiter,
    HookLogs hookLogs) {
  /** When the log of a hook's pod is shown. */
  public enum HookLogs {
    NEVER,
    ON_FAILURE,
    ALWAYS
  }

  private static final int LINES_AFTER_FAILURE = 20;

  WaitRules forHooks() {
    return hookLogs == HookLogs.NEVER
        ? this
        : new WaitRules(
            readyTimeout, readiness, () -> waiter.get().showingLogs(LINES_AFTER_FAILURE), hookLogs);
  }

  /** How long a wait between two writes may take. */
  Duration limit(Deadline deadline) {
    return readyTimeout
        .filter(timeout -> !timeout.isZero())
        .map(deadline::cap)
        .orElseGet(deadline::remaining);
  }
}
