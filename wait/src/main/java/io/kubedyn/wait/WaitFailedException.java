package io.kubedyn.wait;

import io.kubedyn.core.KubeException;
import java.util.List;
import javax.annotation.Nullable;

/** A wait ended early, because more waiting could not help. The message says why. */
public final class WaitFailedException extends KubeException {
  private final transient WaitReport report;

  WaitFailedException(String message, @Nullable Throwable cause) {
    this(message, cause, new WaitReport(List.of()));
  }

  /** Public so that a stub can throw one. */
  public WaitFailedException(String message, @Nullable Throwable cause, WaitReport report) {
    super(message, cause);
    this.report = report;
  }

  /** The last verdict and state of each object. A {@link Poller} has no objects. */
  public WaitReport report() {
    return report;
  }
}
