package io.kubedyn.core;

import javax.annotation.Nullable;

/** Time ran out. A write that was under way may still have happened. */
public class DeadlineException extends KubeException {
  @Internal
  public DeadlineException(String message) {
    super(message);
  }

  @Internal
  public DeadlineException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
