package io.kubedyn.core;

import java.util.Optional;
import javax.annotation.Nullable;

/**
 * The server, or an API or webhook behind it, could not be reached or could not answer, even after
 * the retries that were safe. It may work later. If a write may have happened, the message says so.
 */
public final class UnavailableException extends KubeException {
  @Nullable private final transient ApiStatus status;

  /** For a stub to throw, or a probe that should be tried again. */
  public UnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
    this.status = null;
  }

  @Internal
  public UnavailableException(ApiStatus status, String message) {
    super(message);
    this.status = status;
  }

  /** What the server said, if it answered at all. */
  public Optional<ApiStatus> status() {
    return Optional.ofNullable(status);
  }
}
