package io.kubedyn.plan;

import io.kubedyn.core.InvalidInputException;

/** A plan asked for a value that was neither given nor captured. */
public final class MissingValueException extends InvalidInputException {
  private final String name;

  /**
   * Creates the exception. Throw it from a function of a plan when something that it needs does not
   * exist yet: a dry run then reports the phase as not evaluated.
   *
   * @param name what is missing
   * @param message the error message
   */
  public MissingValueException(String name, String message) {
    super(message);
    this.name = name;
  }

  /** The name that was asked for. */
  public String name() {
    return name;
  }
}
