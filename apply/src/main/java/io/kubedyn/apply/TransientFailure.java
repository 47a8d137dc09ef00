package io.kubedyn.apply;

import io.kubedyn.core.KubeException;
import javax.annotation.Nullable;

/**
 * A failure that is worth another try. Objects behind an obstacle of one name share their patience.
 */
final class TransientFailure extends KubeException {
  final String name;

  TransientFailure(String name, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.name = name;
  }
}
