package io.kubedyn.resource;

import static java.util.Objects.requireNonNull;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.Endings;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.logs.PodLogs;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One call that evicts a pod, or the pods of a node. */
final class Evictions {
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final Operations operations;
  private final Journal journal;
  private final DeleteRun run;

  /** The last refusal of each pod that is to be tried again. */
  private final Map<ObjectRef, KubeException> refusals = new ConcurrentHashMap<>();

  Evictions(Cluster cluster, boolean dryRun) {
    this.cluster = cluster;
    this.operations = cluster.connection().operations();
    this.journal = new Journal(dryRun);
    this.run = new DeleteRun(cluster, DeleteOptions.defaults(), journal);
  }

  DeleteReport evict(ObjectRef ref, Supplier<Optional<KubeObject>> live, Duration timeout) {
    return DeleteReport.ofCall(
        run,
        ref.toString(),
        Durations.positive("timeout", timeout),
        () ->
            live.get()
                .ifPresentOrElse(
                    pod -> evictAll(List.of(pod)),
                    () -> journal.put(Entry.of(ref, Outcome.ABSENT))));
  }

  DeleteReport drain(Resource node, String name, Predicate<KubeObject> mayLose, Duration timeout) {
    ResourceClient pods =
        ResourceClient.of(cluster.connection(), PodLogs.PODS)
            .inAllNamespaces()
            .selectingField("spec.nodeName", name);
    return DeleteReport.ofCall(
        run,
        "the pods of node " + name,
        Durations.positive("timeout", timeout),
        () -> {
          refuseLosses(pods.list().items(), mayLose);
          node.patch(Patch.merge(Map.of("spec", Map.of("unschedulable", true))));
          evictAll(toEvict(pods.list().items(), mayLose));
          if (!journal.isDryRun()) {
            // The scheduler may have placed one before it saw the mark.
            evictAll(toEvict(pods.list().items(), mayLose));
            // One that tolerates the mark would come back for ever.
            toEvict(pods.list().items(), pod -> true)
                .forEach(
                    pod ->
                        run.record(
                            pod,
                            Outcome.SKIPPED,
                            "it was put on the node again, in spite of the mark"));
          }
        });
  }

  /** Why a drain leaves a pod. */
  static Optional<String> reasonToStay(KubeObject pod) {
    if (pod.annotations().containsKey("kubernetes.io/config.mirror")) {
      return Optional.of("it is a mirror pod");
    }
    return controllerOf(pod)
        .filter(owner -> owner.kind().equals("DaemonSet") && !Endings.hasEnded(pod))
        .map(owner -> "it belongs to " + owner);
  }

  /** What would be lost with a pod. */
  static Optional<String> loss(KubeObject pod) {
    if (Endings.hasEnded(pod) || pod.isBeingDeleted() || reasonToStay(pod).isPresent()) {
      return Optional.empty();
    }
    if (controllerOf(pod).isEmpty()) {
      return Optional.of("no controller would replace it");
    }
    return Json.objects(pod.get("spec.volumes").orElse(null)).stream()
        .filter(volume -> volume.has("emptyDir"))
        .findFirst()
        .map(volume -> "the data in its emptyDir " + Json.text(volume, "name") + " would be lost");
  }

  private List<KubeObject> toEvict(List<KubeObject> pods, Predicate<KubeObject> mayLose) {
    refuseLosses(pods, mayLose);
    pods.forEach(
        pod -> reasonToStay(pod).ifPresent(reason -> run.record(pod, Outcome.SKIPPED, reason)));
    return pods.stream().filter(pod -> reasonToStay(pod).isEmpty()).toList();
  }

  private void refuseLosses(List<KubeObject> pods, Predicate<KubeObject> mayLose) {
    for (KubeObject pod : pods) {
      loss(pod)
          .filter(unused -> !mayLose.test(pod))
          .ifPresent(
              loss ->
                  run.recordFailure(
                      pod,
                      new InvalidInputException(
                          pod
                              + " is not evicted, because "
                              + loss
                              + "; to accept that, use drain(timeout, mayLose)")));
    }
    journal.throwFirstFailure();
  }

  private void evictAll(List<KubeObject> pods) {
    Backoff backoff = new Backoff(LONGEST_PAUSE);
    for (List<KubeObject> left = pods; !left.isEmpty(); ) {
      operations.forEach(left, this::tryToEvict);
      journal.throwFirstFailure();
      left = left.stream().filter(pod -> refusals.containsKey(pod.ref())).toList();
      if (!left.isEmpty()) {
        if (journal.isDryRun() || operations.deadline().hasPassed()) {
          throw givenUp(left);
        }
        operations.pause("evict pods", operations.deadline().cap(backoff.next()));
      }
    }
    List<KubeObject> going =
        pods.stream().filter(pod -> journal.is(pod.ref(), Outcome.DELETING)).toList();
    if (!going.isEmpty()) {
      cluster.waiter().awaitAll(going, Conditions.deleted(), operations.deadline().remaining());
      going.forEach(pod -> run.record(pod, Outcome.DELETED, ""));
    }
  }

  private void tryToEvict(KubeObject pod) {
    ResourceClient client = run.client(pod);
    try {
      client
          .subresource("eviction")
          .create(
              KubeObject.of("policy/v1", "Eviction", pod.name())
                  .with("deleteOptions.preconditions.uid", pod.uid().orElseThrow()));
      settle(pod, journal.isDryRun() ? Outcome.DELETED : Outcome.DELETING);
    } catch (NotFoundException e) {
      settle(pod, Outcome.ABSENT);
    } catch (DeadlineException | UnavailableException e) {
      // An earlier refusal says more than that the last try came too late.
      refusals.putIfAbsent(pod.ref(), e);
    } catch (StatusException e) {
      if (e instanceof ConflictException && ServerMessages.isOtherUid(e.status().message())) {
        settle(pod, Outcome.ABSENT);
      } else if (e instanceof ConflictException
          || e.status().causes().stream()
              .anyMatch(
                  cause ->
                      Set.of("DisruptionBudget", "NamespaceTerminating")
                          .contains(cause.reason()))) {
        refusals.put(pod.ref(), e);
      } else {
        run.recordFailure(pod, e);
      }
    }
  }

  private void settle(KubeObject pod, Outcome outcome) {
    refusals.remove(pod.ref());
    run.record(pod, outcome, "");
  }

  private KubeException givenUp(List<KubeObject> pods) {
    pods.forEach(pod -> run.recordFailure(pod, requireNonNull(refusals.get(pod.ref()))));
    KubeException first = journal.firstFailure().orElseThrow();
    return journal.isDryRun()
        ? first
        : new DeadlineException(
            "timed out after "
                + operations.deadline()
                + ": "
                + first.getMessage()
                + (pods.size() > 1 ? "; and " + (pods.size() - 1) + " more" : ""),
            first);
  }

  private static Optional<OwnerReference> controllerOf(KubeObject pod) {
    return pod.ownerReferences().stream().filter(OwnerReference::isController).findFirst();
  }
}
