package io.kubedyn.resource;

import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** The change that has a workload replace its pods. */
final class Restart {
  private static final FieldPath MARK =
      FieldPath.of(
          "spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt");

  private Restart() {}

  static KubeObject of(KubeObject workload, Instant now) {
    objection(workload)
        .ifPresent(
            reason -> {
              throw new InvalidInputException("cannot restart " + workload + ": " + reason);
            });
    // With the fraction, so that two restarts in one second are two.
    return workload.with(MARK, now.toString());
  }

  private static Optional<String> objection(KubeObject workload) {
    if (workload.get("spec.template.spec").isEmpty()) {
      return Optional.of("it has no pod template");
    }
    if (workload.string("spec.paused").equals(Optional.of("true"))) {
      return Optional.of("it is paused; resume it first");
    }
    return Set.of("Job.batch", "ReplicaSet.apps", "ReplicationController")
                .contains(workload.gvk().groupKind())
            || workload.string("spec.updateStrategy.type").equals(Optional.of("OnDelete"))
            || workload.integer("spec.updateStrategy.rollingUpdate.partition").orElse(0)
                >= Math.max(1, workload.integer("spec.replicas").orElse(1))
        ? Optional.of("it replaces no pods when its template changes; evict them instead")
        : Optional.empty();
  }
}
