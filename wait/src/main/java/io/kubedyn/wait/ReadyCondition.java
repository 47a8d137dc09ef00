package io.kubedyn.wait;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.wait.internal.Evidence;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.util.Optional;
import javax.annotation.Nullable;

/** Readiness as a condition. */
record ReadyCondition(
    Readiness readiness, @Nullable Evidence evidence, @Nullable RecentChanges changes)
    implements EvidenceUser {
  @Override
  public Condition using(Evidence supplied, @Nullable RecentChanges ofWait) {
    return new ReadyCondition(readiness, supplied, ofWait);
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
      case CURRENT -> confirmed(object, assessment);
      case FAILED ->
          changes != null && assessment.restsOnStatus()
              ? changes.qualify(object, Verdict.failed(assessment.reason()))
              : Verdict.failed(assessment.reason());
      case IN_PROGRESS, TERMINATING -> Verdict.pending(assessment.reason());
    };
  }

  /** A wait asks for more than the object's own word. */
  private Verdict confirmed(KubeObject object, Assessment assessment) {
    Verdict met = Verdict.met(assessment.reason()).unverified(assessment.isUnverified());
    if (evidence == null || changes == null || !assessment.restsOnStatus()) {
      return met;
    }
    return evidence
        .belowAutoscalersMinimum(object)
        .map(Verdict::pending)
        .orElseGet(() -> changes.qualify(object, met));
  }
}
