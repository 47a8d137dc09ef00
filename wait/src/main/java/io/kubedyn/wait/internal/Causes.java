package io.kubedyn.wait.internal;

import static io.kubedyn.core.internal.status.StatusDetail.detail;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import io.kubedyn.core.rest.LogOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.wait.readiness.Readiness;
import io.kubedyn.wait.readiness.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The built-in explanations: finalizers, troubled pods, and Warning events. */
public final class Causes {

  private static final ResourceType EVENTS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Event"), "events");
  private static final int LONGEST_LOG_LINE = 500;
  private static final int MOST_LINES = 3;

  private Causes() {}

  /** What the object itself shows. */
  public static List<String> inObject(KubeObject object) {
    List<String> causes = new ArrayList<>();
    List<String> finalizers = new ArrayList<>(object.finalizers());
    boolean namespace = object.gvk().groupKind().equals("Namespace");
    if (namespace) {
      finalizers.addAll(Json.strings(object.get("spec.finalizers").orElse(null)));
    }
    if (object.isBeingDeleted() && !finalizers.isEmpty()) {
      causes.add("its deletion is held by the finalizers " + String.join(", ", finalizers));
    }
    for (StatusCondition condition : StatusCondition.of(object)) {
      // All of a Namespace's conditions are reasons why it cannot go.
      if (condition.isTrue() && (namespace || condition.type().equals("ReplicaFailure"))) {
        causes.add(condition.type() + detail(condition.json()));
      }
    }
    if (object.gvk().groupKind().equals("Pod")) {
      causes.addAll(podTroubles(object));
    }
    return causes;
  }

  /** What a workload's pods show. Pods with the same trouble give one line. */
  public static List<String> inPods(KubeObject object, Connection connection) {
    List<KubeObject> pods = Workloads.selected(object, Workloads.PODS, connection);
    Map<String, List<String>> podsByTrouble = new LinkedHashMap<>();
    for (KubeObject pod : pods) {
      podTroubles(pod)
          .forEach(
              trouble ->
                  podsByTrouble.computeIfAbsent(trouble, t -> new ArrayList<>()).add(pod.name()));
    }
    List<String> lines = new ArrayList<>();
    podsByTrouble.entrySet().stream()
        .limit(MOST_LINES)
        .forEach(
            e ->
                lines.add(
                    "Pod "
                        + e.getValue().get(0)
                        + (e.getValue().size() > 1
                            ? " and " + (e.getValue().size() - 1) + " more"
                            : "")
                        + ": "
                        + e.getKey()));
    // Failed mounts and probes show only in a pod's events.
    pods.stream()
        .filter(pod -> !podTroubles(pod).isEmpty())
        .findFirst()
        .ifPresent(
            pod ->
                inEvents(pod, connection)
                    .forEach(line -> lines.add("Pod " + pod.name() + ": " + line)));
    return lines;
  }

  /** The unready workloads that a custom resource owns, each with its causes. */
  public static List<String> inOwned(KubeObject object, Connection connection) {
    List<String> lines = new ArrayList<>();
    for (KubeObject workload : unreadyOwned(object, connection)) {
      String name = workload.kind() + " " + workload.name();
      lines.add("it owns " + name + ": " + Readiness.standard().assess(workload).reason());
      Stream.concat(inObject(workload).stream(), inPods(workload, connection).stream())
          .forEach(line -> lines.add(name + ": " + line));
    }
    return lines;
  }

  /** The end of the log of the first container that has crashed. */
  public static List<String> inLog(KubeObject object, Connection connection, int lines) {
    List<KubeObject> pods =
        Stream.concat(Stream.of(object), unreadyOwned(object, connection).stream())
            .flatMap(
                each ->
                    each.gvk().groupKind().equals("Pod")
                        ? Stream.of(each)
                        : Workloads.selected(each, Workloads.PODS, connection).stream())
            .sorted(
                Comparator.comparing(
                        (KubeObject pod) -> pod.string("metadata.creationTimestamp").orElse(""))
                    .reversed())
            .toList();
    for (KubeObject pod : pods) {
      for (JsonObject container : Workloads.containers(pod)) {
        boolean ended = Json.integer(container, "state", "terminated", "exitCode").orElse(0) != 0;
        boolean restarted =
            Json.at(container, "lastState", "terminated") != null
                || Json.integer(container, "restartCount").orElse(0) > 0;
        if (ended || (restarted && !Json.isTrue(container, "ready"))) {
          String name = Json.text(container, "name");
          LogOptions options = LogOptions.defaults().container(name).tailLines(lines);
          List<String> log =
              ResourceClient.of(connection, Workloads.PODS)
                  .beside(pod.ref())
                  .log(pod.name(), ended ? options : options.previous())
                  .lines()
                  .toList();
          return IntStream.range(0, log.size())
              .mapToObj(
                  i ->
                      "log of %s/%s, %d: %s"
                          .formatted(
                              pod.name(),
                              name,
                              i + 1,
                              log.get(i)
                                  .substring(0, Math.min(log.get(i).length(), LONGEST_LOG_LINE))))
              .toList();
        }
      }
    }
    return List.of();
  }

  static boolean hasEvent(KubeObject object, String reason, Connection connection) {
    try {
      return object.uid().isPresent()
          && !eventsOf(object, connection)
              .selectingField("reason", reason)
              .metadataOnly()
              .pageSize(1)
              .firstPage()
              .items()
              .isEmpty();
    } catch (ForbiddenException e) {
      return false;
    }
  }

  /** The latest Warning event of each reason. */
  public static List<String> inEvents(KubeObject object, Connection connection) {
    if (object.uid().isEmpty()) {
      return List.of();
    }
    List<KubeObject> events;
    try {
      events = eventsOf(object, connection).selectingField("type", "Warning").firstPage().items();
    } catch (ForbiddenException e) {
      return List.of("its events may not be read");
    }
    Set<String> reasons = new HashSet<>();
    return events.stream()
        .sorted(
            Comparator.comparing(
                    (KubeObject event) ->
                        event
                            .string("lastTimestamp")
                            .or(() -> event.string("eventTime"))
                            .orElse(""))
                .reversed())
        .filter(event -> reasons.add(event.string("reason").orElse("")))
        .limit(MOST_LINES)
        .map(event -> "Warning event" + detail(event.toJsonTree()))
        .toList();
  }

  private static ResourceClient eventsOf(KubeObject object, Connection connection) {
    return ResourceClient.of(connection, EVENTS)
        .inNamespace(object.namespace().orElse("default"))
        .selectingField("involvedObject.uid", object.uid().orElseThrow());
  }

  private static List<KubeObject> unreadyOwned(KubeObject object, Connection connection) {
    return BuiltInKinds.isGroup(object.gvk().group())
        ? List.of()
        : Workloads.ownedBy(object, connection).stream()
            .filter(workload -> Readiness.standard().assess(workload).state() != State.CURRENT)
            .limit(MOST_LINES)
            .toList();
  }

  private static List<String> podTroubles(KubeObject pod) {
    JsonElement status = pod.get("status").orElse(null);
    List<String> troubles = new ArrayList<>();
    for (JsonObject container : Workloads.containers(pod)) {
      containerTrouble(container, mayQuoteLog(pod, container))
          .ifPresent(
              trouble -> troubles.add("container " + Json.text(container, "name") + " " + trouble));
    }
    for (StatusCondition condition : StatusCondition.in(status)) {
      if (condition.is("PodScheduled", "False")) {
        troubles.add("not scheduled" + detail(condition.json()));
      }
    }
    String phase = Json.text(status, "phase");
    if (troubles.isEmpty() && (phase.equals("Pending") || phase.equals("Failed"))) {
      boolean unplaced = phase.equals("Pending") && pod.string("spec.nodeName").isEmpty();
      troubles.add(phase + detail(status) + (unplaced ? ", and on no node yet" : ""));
    }
    return troubles;
  }

  private static Optional<String> containerTrouble(JsonObject container, boolean mayQuoteLog) {
    JsonElement waiting = Json.at(container, "state", "waiting");
    if (waiting != null) {
      String lastRun =
          exit(Json.at(container, "lastState", "terminated"), mayQuoteLog)
              .map(exit -> "; it last " + exit)
              .orElse("");
      boolean pulling = Json.text(waiting, "reason").contains("Image");
      return Optional.of(
          (pulling ? "cannot pull its image " + Json.text(container, "image") : "is waiting")
              + detail(waiting)
              + lastRun);
    }
    if (Json.at(container, "state", "running") != null && !Json.isTrue(container, "ready")) {
      return Optional.of("is running but not ready");
    }
    return exit(Json.at(container, "state", "terminated"), mayQuoteLog);
  }

  /** Whether the termination message may be the end of the log, which is shown only by option. */
  private static boolean mayQuoteLog(KubeObject pod, JsonObject container) {
    JsonElement spec = pod.get("spec").orElse(null);
    return Stream.of("initContainers", "containers")
        .flatMap(list -> Json.objects(spec, list).stream())
        .anyMatch(
            declared ->
                Json.text(declared, "name").equals(Json.text(container, "name"))
                    && Json.text(declared, "terminationMessagePolicy")
                        .equals("FallbackToLogsOnError"));
  }

  private static Optional<String> exit(@Nullable JsonElement terminated, boolean mayQuoteLog) {
    long code = Json.integer(terminated, "exitCode").orElse(0);
    String detail =
        detail(
            Json.text(terminated, "reason"), mayQuoteLog ? "" : Json.text(terminated, "message"));
    return code == 0 ? Optional.empty() : Optional.of("exited with " + code + detail);
  }
}
