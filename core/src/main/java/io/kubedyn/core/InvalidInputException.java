package io.kubedyn.core;

import javax.annotation.Nullable;

/**
 * The caller's input is invalid, such as a name, a selector or a manifest. Fix the input; a retry
 * does not help.
 */
public class InvalidInputException extends KubeException {
  /** For a stub, or your own check, to throw. */
  public InvalidInputException(String message) {
    super(message);
  }

  /** For a stub, or your own check, to throw. */
  public InvalidInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
