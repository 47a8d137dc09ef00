package io.kubedyn.wait;

import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.internal.Evidence;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.annotation.Nullable;

/** A condition whose verdict follows from those of its parts. */
record CombinedCondition(List<Condition> parts, Function<List<Verdict>, Verdict> combine)
    implements EvidenceUser {
  @Override
  public Condition using(Evidence evidence, @Nullable RecentChanges changes) {
    return new CombinedCondition(
        parts.stream().map(part -> EvidenceUser.supply(part, evidence, changes)).toList(), combine);
  }

  @Override
  public Verdict evaluate(Optional<KubeObject> object) {
    return combine.apply(parts.stream().map(part -> part.evaluate(object)).toList());
  }
}
