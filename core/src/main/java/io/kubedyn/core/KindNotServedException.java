package io.kubedyn.core;

import javax.annotation.Nullable;

/** The server is known not to serve a kind. Install its CRD, or mend the name. */
public final class KindNotServedException extends KubeException {
  public KindNotServedException(String message) {
    super(message);
  }

  public KindNotServedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
