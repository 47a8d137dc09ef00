package io.kubedyn.plan;

import io.kubedyn.core.InvalidInputException;

/** A plan asked for a value that was neither given nor captured. */
public final class MissingValueException extends InvalidInputException {
  private final String name;

  MissingValueException(String name, String message) {
    super(message);
    this.name = name;
  }

  /** The name that was asked for. */
  public String name() {
    return name;
  }
}
