package io.kubedyn.wait;

import io.kubedyn.core.KubeException;
import javax.annotation.Nullable;

/** A wait ended early, because waiting longer was of no use. The message says why. */
public final class WaitFailedException extends KubeException {
  WaitFailedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
