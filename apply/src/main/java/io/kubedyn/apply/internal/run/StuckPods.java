package io.kubedyn.apply.internal.run;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.status.StatusCondition;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.logs.PodLogs;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitTimeoutException;
import java.util.List;
import java.util.Optional;

/**
 * A StatefulSet never replaces a pod that did not become ready, even after its template is put
 * back.
 */
final class StuckPods {
  private StuckPods() {}

  /**
   * Deletes the unready pods that a StatefulSet is about to replace. Returns what it did, in words.
   */
  static List<String> replace(Execution run, KubeObject restored) {
    if (!restored.gvk().groupKind().equals("StatefulSet.apps")
        || restored.integer("status.observedGeneration").isEmpty()
        || restored.string("spec.updateStrategy.type").equals(Optional.of("OnDelete"))) {
      return List.of();
    }
    try {
      // Until then the controller may still create pods from the failed template.
      KubeObject set =
          run.cluster
              .waiter()
              .unexplained()
              .await(
                  restored,
                  StuckPods::isObserved,
                  run.deadline().cap(run.settings.writes().patience()))
              .orElseThrow();
      return PodLogs.selectedBy(run.cluster, set).stream()
          .filter(pod -> isStuck(pod, set))
          .map(pod -> delete(run, pod, set))
          .toList();
    } catch (ForbiddenException | WaitTimeoutException e) {
      return List.of("its pods may still be on the failed version: " + e.getMessage());
    }
  }

  private static Verdict isObserved(Optional<KubeObject> set) {
    return set.filter(live -> live.integer("status.observedGeneration").equals(live.generation()))
            .isPresent()
        ? Verdict.met("")
        : Verdict.pending("its controller has not seen the change");
  }

  private static boolean isStuck(KubeObject pod, KubeObject set) {
    return pod.ownerReferences().stream()
            .anyMatch(owner -> set.uid().equals(Optional.of(owner.uid())))
        && !pod.isBeingDeleted()
        && !set.string("status.updateRevision")
            .equals(Optional.ofNullable(pod.labels().get("controller-revision-hash")))
        && Long.parseLong(pod.name().replaceAll(".*-", ""))
            >= set.integer("spec.updateStrategy.rollingUpdate.partition").orElse(0)
        && StatusCondition.of(pod).stream().noneMatch(condition -> condition.is("Ready", "True"));
  }

  private static String delete(Execution run, KubeObject pod, KubeObject set) {
    Entry deleted =
        Deleter.deleteOne(
            run.cluster,
            DeleteOptions.defaults(),
            run.journal,
            pod,
            List.of(set),
            DeletePolicy.of(run.settings.writes().protection())
                .beforeWrite(run.inventory::beforeWrite));
    return deleted.outcome() == Outcome.SKIPPED
        ? "its pod " + pod.name() + " stays on the failed version, as " + deleted.message()
        : "its pod " + pod.name() + " was stuck on the failed version, and is replaced";
  }
}
