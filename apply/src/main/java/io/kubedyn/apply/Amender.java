package io.kubedyn.apply;

import io.kubedyn.core.KubeObject;
import java.util.Optional;

/**
 * Changes an object just before it is sent. It is called from many threads, and again on a retry.
 * Add one with {@link Applier#amending}.
 */
@FunctionalInterface
public interface Amender {
  /**
   * Returns the object to send.
   *
   * @param desired the object that would be sent without this function
   * @param live the object on the server; empty if it does not exist yet
   * @return the object to send, with the same kind, namespace and name
   */
  KubeObject amend(KubeObject desired, Optional<KubeObject> live);
}
