package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.wait.internal.Evidence;
import javax.annotation.Nullable;

/** A condition that judges better with what a wait can read from the cluster, such as CRDs. */
interface EvidenceUser extends Condition {
  /** {@code changes} is null outside a wait. */
  Condition using(Evidence evidence, @Nullable RecentChanges changes);

  static Condition supply(Condition condition, Evidence evidence, @Nullable RecentChanges changes) {
    return condition instanceof EvidenceUser user
        ? user.using(evidence, changes)
        : requireNonNull(condition, "condition");
  }

  static boolean judgesReadiness(Condition condition) {
    return condition instanceof ReadyCondition
        || (condition instanceof CombinedCondition combined
            && combined.parts().stream().anyMatch(EvidenceUser::judgesReadiness));
  }
}
