package io.kubedyn.wait;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.wait.internal.Evidence;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.util.Optional;
import javax.annotation.Nullable;

/** Readiness as a condition. */
record ReadyCondition(Readiness readiness, @Nullable Evidence evidence) implements EvidenceUser {
  @Override
  public Condition using(Evidence supplied) {
    return new ReadyCondition(readiness, supplied);
  }

  @Override
  public Verdict evaluate(Optional<KubeObject> object) {
    return Conditions.onObject(this::judge).evaluate(object);
  }

  private Verdict judge(KubeObject object) {
    // A Job that cleans itself up is being deleted from the moment it ends, and still has ended.
    boolean ended = JobOutcome.of(object).isPresent();
    KubeObject judged = ended ? object.without("metadata.deletionTimestamp") : object;
    Assessment assessment =
        evidence == null ? readiness.assess(judged) : evidence.assess(readiness, judged);
    return switch (assessment.state()) {
      case CURRENT -> Verdict.met(assessment.reason()).unverified(assessment.isUnverified());
      case FAILED -> Verdict.failed(assessment.reason());
      case IN_PROGRESS, TERMINATING -> Verdict.pending(assessment.reason());
    };
  }
}
