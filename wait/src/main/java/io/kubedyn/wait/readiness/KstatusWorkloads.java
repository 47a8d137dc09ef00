package io.kubedyn.wait.readiness;

import io.kubedyn.core.internal.status.StatusCondition;
import java.util.Optional;
import java.util.OptionalLong;

/** The rules of kstatus for the kinds that count pods. */
final class KstatusWorkloads {
  private KstatusWorkloads() {}

  static Assessment deployment(Observed it) {
    return deadlineExceeded(it)
        .map(Reasons::failed)
        .or(() -> deploymentCounts(it))
        .or(() -> deploymentConditions(it))
        .orElseGet(() -> allReady(it));
  }

  static Optional<StatusCondition> deadlineExceeded(Observed it) {
    return it.conditions().stream()
        .filter(c -> c.type().equals("Progressing"))
        .filter(c -> c.reason().equals("ProgressDeadlineExceeded"))
        .findFirst();
  }

  static Optional<Assessment> deploymentCounts(Observed it) {
    return shortOfWanted(it, "replicas", "created")
        .or(() -> shortOfWanted(it, "updatedReplicas", "updated"))
        .or(() -> surplus(it))
        .or(() -> shortOfWanted(it, "readyReplicas", "ready"))
        .or(
            () ->
                it.shortOf(
                    it.count("updatedReplicas"), "availableReplicas", "replicas are available"));
  }

  static Optional<Assessment> deploymentConditions(Observed it) {
    if (it.condition("Available", "True").isEmpty()) {
      return it.condition("Available")
          .map(Reasons::inProgress)
          .or(() -> Optional.of(Assessment.inProgress("not available yet")));
    }
    boolean rolledOut =
        progressDeadlineSeconds(it) == Integer.MAX_VALUE
            || it.conditions().stream()
                .filter(c -> c.is("Progressing", "True"))
                .anyMatch(c -> c.reason().equals("NewReplicaSetAvailable"));
    return rolledOut
        ? Optional.empty()
        : Optional.of(Assessment.inProgress("the new ReplicaSet is not available yet"));
  }

  static long progressDeadlineSeconds(Observed it) {
    return it.object().integer("spec.progressDeadlineSeconds").orElse(Integer.MAX_VALUE);
  }

  static Assessment statefulSet(Observed it) {
    return updatesOnDelete(it)
        ? Assessment.current("the update strategy is OnDelete")
        : statefulSetCounts(it).or(() -> statefulSetUpdate(it)).orElseGet(() -> allReady(it));
  }

  static boolean updatesOnDelete(Observed it) {
    return it.spec("updateStrategy.type").equals("OnDelete");
  }

  static Optional<Assessment> statefulSetCounts(Observed it) {
    return shortOfWanted(it, "replicas", "created")
        .or(() -> shortOfWanted(it, "readyReplicas", "ready"))
        .or(() -> surplus(it));
  }

  static Optional<Assessment> statefulSetUpdate(Observed it) {
    OptionalLong partition = it.object().integer("spec.updateStrategy.rollingUpdate.partition");
    if (partition.isPresent()) {
      long goal = it.wantedReplicas() - partition.getAsLong();
      return it.shortOf(goal, "updatedReplicas", "replicas are updated");
    }
    return it.text("currentRevision").equals(it.text("updateRevision"))
        ? shortOfWanted(it, "currentReplicas", "at the current revision")
        : Optional.of(Assessment.inProgress("updating to revision " + it.text("updateRevision")));
  }

  static Assessment daemonSet(Observed it) {
    return it.object().generation().isEmpty() || !it.has("observedGeneration")
        ? it.awaitingController()
        : daemonSetCounts(it, true);
  }

  static Assessment daemonSetCounts(Observed it, boolean mustBeUpdated) {
    if (!it.has("desiredNumberScheduled")) {
      return it.awaitingController();
    }
    long desired = it.count("desiredNumberScheduled");
    long toUpdate = mustBeUpdated ? desired : 0;
    return it.shortOf(desired, "currentNumberScheduled", "pods are scheduled")
        .or(() -> it.shortOf(toUpdate, "updatedNumberScheduled", "pods are updated"))
        .or(() -> it.shortOf(desired, "numberReady", "pods are ready"))
        .or(() -> it.shortOf(desired, "numberAvailable", "pods are available"))
        .orElse(Assessment.current(desired + " of " + desired + " pods are ready"));
  }

  static Assessment replicaSet(Observed it) {
    return it.condition("ReplicaFailure", "True")
        .map(Reasons::inProgress)
        .or(() -> shortOfWanted(it, "fullyLabeledReplicas", "fully labelled"))
        .or(() -> shortOfWanted(it, "readyReplicas", "ready"))
        .or(() -> shortOfWanted(it, "availableReplicas", "available"))
        .or(() -> surplus(it))
        .orElseGet(() -> allReady(it));
  }

  static Optional<Assessment> shortOfWanted(Observed it, String field, String adjective) {
    return it.shortOf(it.wantedReplicas(), field, "replicas are " + adjective);
  }

  static Assessment allReady(Observed it) {
    long wanted = it.wantedReplicas();
    return Assessment.current(
        wanted == 0 ? "scaled to zero" : wanted + " of " + wanted + " replicas are ready");
  }

  private static Optional<Assessment> surplus(Observed it) {
    long extra = it.count("replicas") - it.wantedReplicas();
    return extra > 0
        ? Optional.of(
            Assessment.inProgress(
                extra + " of " + it.count("replicas") + " replicas are still to be removed"))
        : Optional.empty();
  }
}
