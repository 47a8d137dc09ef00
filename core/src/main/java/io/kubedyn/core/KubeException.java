package io.kubedyn.core;

import io.kubedyn.core.internal.text.Printable;
import javax.annotation.Nullable;

/**
 * The base class of kubedyn's exceptions. The message names the object, the cause and, if there is
 * one, the fix. Each subclass stands for a different way to react, such as retrying later or fixing
 * the input.
 */
public class KubeException extends RuntimeException {
  public KubeException(String message) {
    super(Printable.of(String.valueOf(message)));
  }

  public KubeException(String message, @Nullable Throwable cause) {
    super(Printable.of(String.valueOf(message)), cause);
  }
}
