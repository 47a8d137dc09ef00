package io.kubedyn.core;

import javax.annotation.Nullable;

/** The server does not serve a kind. Install its CRD, or fix the name. */
public final class KindNotServedException extends KubeException {
  /** For a stub to throw. */
  public KindNotServedException(String message) {
    super(message);
  }

  /** For a stub to throw. */
  public KindNotServedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
