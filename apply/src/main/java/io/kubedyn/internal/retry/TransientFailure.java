package io.kubedyn.internal.retry;

import io.kubedyn.core.KubeException;
import javax.annotation.Nullable;

/**
 * A failure that is worth another try. Objects behind an obstacle of one name share their patience.
 */
public final class TransientFailure extends KubeException {
  public final String name;

  public TransientFailure(String name, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.name = name;
  }
}
