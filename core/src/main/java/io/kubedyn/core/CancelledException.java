package io.kubedyn.core;

import javax.annotation.Nullable;

/**
 * The thread was interrupted or the connection was closed. After an interrupt, the thread's flag is
 * still set.
 */
public final class CancelledException extends KubeException {
  @Internal
  public CancelledException(String message) {
    super(message);
  }

  @Internal
  public CancelledException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
