package io.kubedyn.core;

/**
 * The server refused a request, and would refuse it again: an invalid object, say, or credentials
 * that it does not accept. Subclasses cover the refusals that callers commonly act on.
 */
public class StatusException extends KubeException {
  private final transient ApiStatus status;

  @Internal
  public StatusException(String message, ApiStatus status) {
    super(message);
    this.status = status;
  }

  /** What the server said. */
  public final ApiStatus status() {
    return status;
  }
}
