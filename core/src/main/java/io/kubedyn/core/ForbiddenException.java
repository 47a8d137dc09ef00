package io.kubedyn.core;

/**
 * Access control or admission forbids the request. It says nothing of whether the object exists.
 */
public final class ForbiddenException extends StatusException {
  @Internal
  public ForbiddenException(String message, ApiStatus status) {
    super(message, status);
  }
}
