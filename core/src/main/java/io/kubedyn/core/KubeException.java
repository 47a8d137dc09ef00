package io.kubedyn.core;

import io.kubedyn.core.internal.text.Printable;
import javax.annotation.Nullable;

/**
 * Anything that kubedyn could not do. The message names the object, the cause and, where there is
 * one, the remedy. Subclasses go by what a caller does next.
 */
public class KubeException extends RuntimeException {
  public KubeException(String message) {
    super(Printable.of(String.valueOf(message)));
  }

  public KubeException(String message, @Nullable Throwable cause) {
    super(Printable.of(String.valueOf(message)), cause);
  }
}
