package io.kubedyn.core;

import io.kubedyn.core.internal.text.Printable;
import javax.annotation.Nullable;

/**
 * The base class of kubedyn's exceptions. The message names the object, the cause and, if there is
 * one, the fix. Each subclass stands for a different way to react, such as retrying later or fixing
 * the input.
 *
 * <p>An admission webhook or policy can quote a stored value that the request does not carry. After
 * such a refusal or warning, kubedyn gets the Secret once, and masks its values. If it cannot,
 * admission's text is withheld, and only the name of the webhook or policy remains. That happens
 * without the right to {@code get} the Secret, for a delete of a collection, and for a warning on a
 * write that may have replaced or deleted the values. A dry run of that write shows the warning.
 */
public class KubeException extends RuntimeException {
  /** For a stub to throw. */
  public KubeException(String message) {
    super(Printable.of(String.valueOf(message)));
  }

  /** For a stub to throw. */
  public KubeException(String message, @Nullable Throwable cause) {
    super(Printable.of(String.valueOf(message)), cause);
  }
}
