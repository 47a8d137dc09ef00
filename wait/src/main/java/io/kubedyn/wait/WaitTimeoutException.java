package io.kubedyn.wait;

import io.kubedyn.core.DeadlineException;
import javax.annotation.Nullable;

/** A wait ran out of time. The message says what was last seen. */
public final class WaitTimeoutException extends DeadlineException {
  WaitTimeoutException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
