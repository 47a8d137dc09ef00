package io.kubedyn.wait.readiness;

import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Where the standard rules for the kinds that count pods depart from those of kstatus. */
final class StandardWorkloads {
  private StandardWorkloads() {}

  static Assessment deployment(Observed it) {
    boolean paused = it.spec("paused").equals("true");
    Assessment assessment = onceObserved(it, () -> rollout(it, paused));
    return paused ? assessment.noting("the rollout is paused") : assessment;
  }

  static Assessment statefulSet(Observed it) {
    return onceObserved(
        it,
        () ->
            KstatusWorkloads.statefulSetCounts(it)
                .or(() -> readyLongEnough(it))
                .or(
                    () ->
                        KstatusWorkloads.updatesOnDelete(it)
                            ? Optional.empty()
                            : KstatusWorkloads.statefulSetUpdate(it))
                .orElseGet(() -> KstatusWorkloads.allReady(it)));
  }

  static Assessment daemonSet(Observed it) {
    return onceObserved(
        it, () -> KstatusWorkloads.daemonSetCounts(it, !KstatusWorkloads.updatesOnDelete(it)));
  }

  static Assessment replicaSet(Observed it) {
    return onceObserved(it, () -> KstatusWorkloads.replicaSet(it));
  }

  /** The zeros that the server puts in a new status would satisfy a goal of zero. */
  private static Assessment onceObserved(Observed it, Supplier<Assessment> rule) {
    boolean unobserved =
        !it.has("observedGeneration") && (it.object().generation().isPresent() || !it.hasStatus());
    return unobserved ? it.awaitingController() : rule.get();
  }

  private static Assessment rollout(Observed it, boolean paused) {
    Assessment assessment =
        KstatusWorkloads.deadlineExceeded(it)
            .filter(timeout -> !predatesSpec(timeout, it))
            .map(Reasons::failed)
            .or(() -> KstatusWorkloads.deploymentCounts(it))
            // While paused, Progressing stays Unknown however complete the rollout is.
            .or(() -> paused ? Optional.empty() : KstatusWorkloads.deploymentConditions(it))
            .orElseGet(() -> KstatusWorkloads.allReady(it));
    if (assessment.state() == State.IN_PROGRESS
        && KstatusWorkloads.deadlineExceeded(it).isPresent()) {
      return assessment.noting("ProgressDeadlineExceeded before its last change");
    }
    return it.condition("ReplicaFailure", "True")
        .map(failure -> assessment.noting(Reasons.describe(failure)))
        .orElse(assessment);
  }

  /**
   * After a rollback or a change of scale the controller observes the new generation and keeps the
   * old timeout until a pod makes progress. The new spec gets a deadline of its own.
   */
  private static boolean predatesSpec(StatusCondition timeout, Observed it) {
    Optional<Instant> timedOut = Observed.time(Json.text(timeout.json(), "lastUpdateTime"));
    if (timedOut.isEmpty() || it.object().generation().orElse(1) == 1) {
      return false;
    }
    long deadline = KstatusWorkloads.progressDeadlineSeconds(it);
    return Json.objects(it.object().get("metadata.managedFields").orElse(null)).stream()
        .filter(entry -> Json.at(entry, "fieldsV1", "f:spec") != null)
        .flatMap(entry -> Observed.time(Json.text(entry, "time")).stream())
        .filter(written -> !written.isBefore(timedOut.get()))
        .anyMatch(written -> Duration.between(written, it.now()).toSeconds() <= deadline);
  }

  private static Optional<Assessment> readyLongEnough(Observed it) {
    return it.object().integer("spec.minReadySeconds").orElse(0) > 0
        ? KstatusWorkloads.shortOfWanted(it, "availableReplicas", "available")
        : Optional.empty();
  }
}
