package io.kubedyn.apply.internal.applyset;

import io.kubedyn.core.KubeException;

/**
 * Another run has written to the set since this one began to read it. The run has written nothing,
 * and starts again under the lock. It is no {@link KubeException}, so that no report takes it for
 * an object's failure.
 */
public final class SetChangedException extends RuntimeException {
  SetChangedException(ApplySet set) {
    super("another run has written to " + set + ", so this one starts again");
  }
}
