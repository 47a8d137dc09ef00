package io.kubedyn.apply;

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

  /** What was done before the failure. */
  public ApplyReport report() {
    return report;
  }
}
