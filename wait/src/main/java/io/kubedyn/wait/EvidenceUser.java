package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.wait.internal.Evidence;

/** A condition that judges better with what a wait can read from the cluster, such as CRDs. */
interface EvidenceUser extends Condition {
  Condition using(Evidence evidence);

  static Condition supply(Condition condition, Evidence evidence) {
    return condition instanceof EvidenceUser user
        ? user.using(evidence)
        : requireNonNull(condition, "condition");
  }
}
