package io.kubedyn.core;

/** The object, or the namespace that it was to go into, does not exist. */
public final class NotFoundException extends StatusException {
  @Internal
  public NotFoundException(String message, ApiStatus status) {
    super(message, status);
  }
}
