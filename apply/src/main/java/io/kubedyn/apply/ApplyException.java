package io.kubedyn.apply;

import io.kubedyn.core.KubeException;

/**
 * An apply did not get every object applied. The {@linkplain #report() report} says what was done,
 * and the cause is the first failure, or the timeout or interrupt that ended the work.
 */
public final class ApplyException extends KubeException {
  private final transient ApplyReport report;

  ApplyException(ApplyReport report, KubeException cause) {
    super("[" + report.summary() + "] " + cause.getMessage(), cause);
    this.report = report.endedBy(String.valueOf(cause.getMessage()));
  }

  public ApplyReport report() {
    return report;
  }
}
