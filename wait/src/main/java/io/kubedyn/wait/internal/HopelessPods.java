package io.kubedyn.wait.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import io.kubedyn.core.internal.status.StatusDetail;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/**
 * Tells when the pods of a workload's current revision will not become ready by waiting. For one
 * wait.
 */
public final class HopelessPods {
  private static final int CRASHES = 3;
  private static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final Set<String> MISSING =
      Set.of(
          "CreateContainerConfigError",
          "ErrImageNeverPull",
          "ErrImagePull",
          "ImagePullBackOff",
          "InvalidImageName");
  private static final String REVISION = "deployment.kubernetes.io/revision";
  private static final String HASH = "controller-revision-hash";

  /** The longest that the kubelet waits before it restarts a container. */
  private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);

  /** A container as this wait first saw it. */
  record FirstSight(Instant time, long restarts) {}

  private final Connection connection;
  private final Duration grace;
  private final Map<ObjectRef, Deadline> nextLook = new HashMap<>();

  /** When this wait first saw each pod lack something, by UID. */
  private final Map<String, Instant> lackingSince = new HashMap<>();

  /** By the pod's UID and the container's name. */
  private final Map<List<String>, FirstSight> firstSights = new HashMap<>();

  public HopelessPods(Connection connection, Duration grace) {
    this.connection = connection.withMaxRetries(0);
    this.grace = grace;
  }

  /**
   * Why the workload is hopeless. Lists its pods, at most every two seconds.
   *
   * @throws ForbiddenException if they may not be listed, since the option could then never act
   */
  public Optional<String> why(KubeObject workload) {
    if (workload.gvk().groupKind().equals("Pod")) {
      return troubleOf(workload);
    }
    // Until the controller has seen the spec, nothing tells which pods are current.
    if (StatusCondition.staleGenerationOfStatus(workload).isPresent()
        || workload.string("spec.paused").equals(Optional.of("true"))
        || !nextLook.getOrDefault(workload.ref(), Deadline.after(Duration.ZERO)).hasPassed()) {
      return Optional.empty();
    }
    nextLook.put(workload.ref(), Deadline.after(INTERVAL));
    try {
      Map<KubeObject, String> troubled = new LinkedHashMap<>();
      Workloads.selected(workload, Workloads.PODS, connection)
          .forEach(pod -> troubleOf(pod).ifPresent(trouble -> troubled.put(pod, trouble)));
      return troubled.isEmpty()
          ? Optional.empty()
          : troubled.keySet().stream()
              .filter(isCurrent(workload))
              .findFirst()
              .map(pod -> "Pod " + pod.name() + ": " + troubled.get(pod));
    } catch (UnavailableException | DeadlineException e) {
      return Optional.empty();
    }
  }

  private Predicate<KubeObject> isCurrent(KubeObject workload) {
    Predicate<KubeObject> owned = pod -> Workloads.owns(workload, pod);
    return switch (workload.kind()) {
      case "Deployment" -> {
        List<KubeObject> current =
            Workloads.selected(workload, Workloads.REPLICA_SETS, connection).stream()
                .filter(
                    set ->
                        Workloads.owns(workload, set)
                            && same(
                                set.annotations().get(REVISION),
                                workload.annotations().get(REVISION)))
                .toList();
        yield pod -> current.stream().anyMatch(set -> Workloads.owns(set, pod));
      }
      case "StatefulSet" ->
          owned.and(
              pod ->
                  same(
                      pod.labels().get(HASH),
                      workload.string("status.updateRevision").orElse(null)));
      case "DaemonSet" -> {
        // A rollback renumbers the old revision, and keeps the pods that it had made.
        String hash =
            Workloads.selected(workload, Workloads.REVISIONS, connection).stream()
                .filter(revision -> Workloads.owns(workload, revision))
                .max(Comparator.comparingLong(revision -> revision.integer("revision").orElse(0)))
                .map(revision -> revision.labels().get(HASH))
                .orElse(null);
        yield owned.and(pod -> same(pod.labels().get(HASH), hash));
      }
      // It has no revisions, and keeps its pods when its template changes.
      case "ReplicaSet" -> owned.and(pod -> Workloads.matchesTemplate(workload, pod));
      default -> owned;
    };
  }

  private Optional<String> troubleOf(KubeObject pod) {
    String uid = pod.uid().orElse("");
    for (JsonObject container :
        pod.isBeingDeleted() ? List.<JsonObject>of() : Workloads.containers(pod)) {
      JsonElement waiting = Json.at(container, "state", "waiting");
      String reason = Json.text(waiting, "reason");
      long restarts = Json.integer(container, "restartCount").orElse(0);
      String name = "container " + Json.text(container, "name");
      FirstSight first =
          firstSights.computeIfAbsent(
              List.of(uid, name), key -> new FirstSight(Instant.now(), restarts));
      if (keepsCrashing(container, first, grace, Instant.now())) {
        return Optional.of(
            name + " has crashed " + restarts + " times" + StatusDetail.detail(waiting));
      }
      if (MISSING.contains(reason)) {
        return hasHadItsGrace(pod, lackingSince.computeIfAbsent(uid, key -> Instant.now()))
            ? Optional.of(name + " still cannot start" + StatusDetail.detail(waiting))
            : Optional.empty();
      }
    }
    lackingSince.remove(uid);
    return Optional.empty();
  }

  /**
   * Crashes from before the wait are not enough, since this very apply may have removed their
   * cause. The container gets a third of the grace, and the restart that the kubelet still owes it.
   */
  static boolean keepsCrashing(
      JsonObject container, FirstSight first, Duration grace, Instant now) {
    long restarts = Json.integer(container, "restartCount").orElse(0);
    String crashed = Json.text(container, "lastState", "terminated", "finishedAt");
    return restarts >= CRASHES
        && Json.text(container, "state", "waiting", "reason").equals("CrashLoopBackOff")
        && !now.isBefore(first.time().plus(grace.dividedBy(3)))
        && (restarts > first.restarts()
            || crashed.isEmpty()
            || now.isAfter(Instant.parse(crashed).plus(LONGEST_BACKOFF).plus(grace)));
  }

  /**
   * An old pod gets a third of the grace too, since this very apply may have brought what it lacks.
   */
  private boolean hasHadItsGrace(KubeObject pod, Instant firstSeen) {
    Instant now = Instant.now();
    Instant started =
        pod.string("status.startTime")
            .map(Instant::parse)
            .filter(firstSeen::isAfter)
            .orElse(firstSeen);
    return !now.isBefore(started.plus(grace)) && !now.isBefore(firstSeen.plus(grace.dividedBy(3)));
  }

  private static boolean same(@Nullable String a, @Nullable String b) {
    return a != null && a.equals(b);
  }
}
