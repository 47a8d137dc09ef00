package io.kubedyn.plan;

import io.kubedyn.apply.ApplyException;
import io.kubedyn.core.KubeException;

/**
 * A plan did not reach its end. The {@linkplain #report() report} says what was done, and the cause
 * is what stopped it: an {@link ApplyException}, a wait's timeout or failure, an interrupt, or
 * whatever one of the plan's functions threw.
 */
public final class PlanException extends KubeException {
  private final transient PlanReport report;

  /** Public so that a stub can throw one. */
  public PlanException(PlanReport report, Throwable cause) {
    super(report.failure().orElseGet(cause::toString), cause);
    this.report = report;
  }

  /** What was done before the failure. */
  public PlanReport report() {
    return report;
  }
}
