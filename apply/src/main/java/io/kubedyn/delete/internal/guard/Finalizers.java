package io.kubedyn.delete.internal.guard;

import io.kubedyn.core.KubeObject;
import java.util.regex.Pattern;

/**
 * Tells the finalizers that Kubernetes removes from those that need a controller, which the same
 * bundle may hold.
 */
final class Finalizers {
  private static final Pattern OF_KUBERNETES =
      Pattern.compile(
          "orphan|foregroundDeletion|(batch\\.)?kubernetes\\.io/.*|.*\\.apiextensions\\.k8s\\.io");

  private Finalizers() {}

  static boolean needController(KubeObject object) {
    return !object.finalizers().stream().allMatch(OF_KUBERNETES.asMatchPredicate());
  }
}
