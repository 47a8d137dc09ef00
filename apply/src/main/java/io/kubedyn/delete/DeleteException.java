package io.kubedyn.delete;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeException;

/**
 * A deletion did not finish. The {@linkplain #report() report} says what was done and what remains.
 * The cause is the first failure; after a timeout it is a {@link DeadlineException}.
 */
public final class DeleteException extends KubeException {
  private final transient DeleteReport report;

  /** Public so that a stub can throw one. */
  public DeleteException(DeleteReport report, KubeException cause) {
    super(String.valueOf(cause.getMessage()), cause);
    this.report = report;
  }

  /** What was done before the failure. */
  public DeleteReport report() {
    return report;
  }
}
