package io.kubedyn.reconcile;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Settings;

/** Changes to an object's finalizers. Each returns the same object if there is nothing to do. */
final class FinalizerEdits {
  private static final String PATH = "metadata.finalizers";

  private FinalizerEdits() {}

  /** The server lets none be added to an object that is being deleted. */
  static KubeObject with(KubeObject live, String name) {
    return live.isBeingDeleted() || live.finalizers().contains(name)
        ? live
        : live.with(PATH, Settings.plus(live.finalizers(), name));
  }

  static KubeObject without(KubeObject live, String name) {
    return live.finalizers().contains(name)
        ? live.with(PATH, live.finalizers().stream().filter(other -> !other.equals(name)).toList())
        : live;
  }
}
