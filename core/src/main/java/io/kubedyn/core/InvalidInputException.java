package io.kubedyn.core;

import javax.annotation.Nullable;

/**
 * Something that the caller gave is wrong, such as a name, a selector or a manifest. Mend the
 * input.
 */
public class InvalidInputException extends KubeException {
  public InvalidInputException(String message) {
    super(message);
  }

  public InvalidInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
