package io.kubedyn.plan;

import io.kubedyn.core.InvalidInputException;

/** A plan asked for a value that was neither given nor captured. */
public final class MissingValueException extends InvalidInputException {
  private final String name;

  /** For a function of a plan that lacks something else, which a dry run is to treat alike. */
  public MissingValueException(String name, String message) {
    super(message);
    this.name = name;
  }

  /** The name that was asked for. */
  public String name() {
    return name;
  }
}
