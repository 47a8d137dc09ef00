package io.kubedyn.apply.internal.inventory;

import io.kubedyn.core.KubeException;

/**
 * Another run has written to the bundle since this one began to read it. The run has written
 * nothing, and starts again under the lock. It is no {@link KubeException}, so that no report takes
 * it for an object's failure.
 */
public final class OvertakenException extends RuntimeException {
  public OvertakenException(String bundle) {
    super("another run has written to " + bundle + ", so this one starts again");
  }
}
