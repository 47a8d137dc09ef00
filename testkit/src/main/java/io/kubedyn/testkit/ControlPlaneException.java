package io.kubedyn.testkit;

/** The control plane could not do what it was asked. The message says why. */
public final class ControlPlaneException extends RuntimeException {
  ControlPlaneException(String message) {
    super(message);
  }

  ControlPlaneException(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }

  static ControlPlaneException interrupted(String activity, InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new ControlPlaneException("Interrupted while waiting for " + activity, cause);
  }
}
