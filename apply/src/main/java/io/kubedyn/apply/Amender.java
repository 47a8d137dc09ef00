package io.kubedyn.apply;

import io.kubedyn.core.KubeObject;
import java.util.Optional;

/**
 * Changes an object just before it is sent. It is called from many threads, and again on a retry.
 */
@FunctionalInterface
public interface Amender {
  /**
   * The object to send, with the same kind, namespace and name.
   *
   * @param live empty if the object does not exist yet
   */
  KubeObject amend(KubeObject desired, Optional<KubeObject> live);
}
