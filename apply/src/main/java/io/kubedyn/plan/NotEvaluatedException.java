package io.kubedyn.plan;

import io.kubedyn.core.KubeException;

/** A dry run cannot evaluate a phase, for want of something that a real run may have made. */
final class NotEvaluatedException extends KubeException {
  NotEvaluatedException(String what) {
    super(what);
  }
}
