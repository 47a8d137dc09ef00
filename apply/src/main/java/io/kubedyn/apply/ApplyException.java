package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.KubeException;

/**
 * An apply failed: an object was not applied, or the wait or the prune failed. The {@linkplain
 * #report() report} says what was done, and the cause is the first failure, or the timeout or
 * interrupt that ended the work.
 */
public final class ApplyException extends KubeException {
  private final transient ApplyReport report;

  /** Public so that a stub can throw one. */
  public ApplyException(ApplyReport report, KubeException cause) {
    super("[" + report.summary() + "] " + cause.getMessage(), cause);
    this.report = report.endedBy(String.valueOf(cause.getMessage()));
  }

  /** This failure, with a report that begins with what was done before. */
  ApplyException after(ApplyReport earlier) {
    return earlier.changes().isEmpty()
        ? this
        : new ApplyException(
            earlier.followedBy(report), (KubeException) requireNonNull(getCause()));
  }

  public ApplyReport report() {
    return report;
  }
}
