package io.kubedyn.wait;

import io.kubedyn.core.DeadlineException;
import java.util.List;
import javax.annotation.Nullable;

/** A wait ran out of time. The message says what was last seen. */
public final class WaitTimeoutException extends DeadlineException {
  private final transient WaitReport report;

  WaitTimeoutException(String message, @Nullable Throwable cause) {
    this(message, cause, new WaitReport(List.of()));
  }

  /** Public so that a stub can throw one. */
  public WaitTimeoutException(String message, @Nullable Throwable cause, WaitReport report) {
    super(message, cause);
    this.report = report;
  }

  /** The last verdict and state of each object. A {@link Poller} has no objects. */
  public WaitReport report() {
    return report;
  }
}
