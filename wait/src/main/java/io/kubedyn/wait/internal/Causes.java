package io.kubedyn.wait.internal;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import io.kubedyn.core.rest.ResourceClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The built-in explanations: finalizers, troubled pods, and Warning events. */
public final class Causes {
  private static final ResourceType PODS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Pod"), "pods");
  private static final ResourceType EVENTS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Event"), "events");
  private static final Set<String> WORKLOADS =
      Set.of(
          "DaemonSet.apps", "Deployment.apps", "Job.batch", "ReplicaSet.apps", "StatefulSet.apps");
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
    if (!WORKLOADS.contains(object.gvk().groupKind())
        || !(object.get("spec.selector").orElse(null) instanceof JsonObject selector)) {
      return List.of();
    }
    List<KubeObject> pods =
        ResourceClient.of(connection, PODS)
            .beside(object.ref())
            .selecting(Selector.fromLabelSelector(selector))
            .firstPage()
            .items();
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

  /** The latest Warning event of each reason. */
  public static List<String> inEvents(KubeObject object, Connection connection) {
    if (object.uid().isEmpty()) {
      return List.of();
    }
    List<KubeObject> events;
    try {
      events =
          ResourceClient.of(connection, EVENTS)
              .inNamespace(object.namespace().orElse("default"))
              .selectingField("involvedObject.uid", object.uid().get())
              .selectingField("type", "Warning")
              .firstPage()
              .items();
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

  /** The reason and message of a condition, status or container state, in brackets. */
  public static String detail(@Nullable JsonElement holder) {
    String text =
        Stream.of(Json.text(holder, "reason"), Json.text(holder, "message"))
            .filter(part -> !part.isEmpty())
            .collect(joining(": "));
    return text.isEmpty() ? "" : " (" + text + ")";
  }

  private static List<String> podTroubles(KubeObject pod) {
    JsonElement status = pod.get("status").orElse(null);
    List<String> troubles = new ArrayList<>();
    for (String list : List.of("initContainerStatuses", "containerStatuses")) {
      Json.objects(status, list)
          .forEach(
              container ->
                  containerTrouble(container)
                      .ifPresent(
                          trouble ->
                              troubles.add(
                                  "container " + Json.text(container, "name") + " " + trouble)));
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

  private static Optional<String> containerTrouble(JsonObject container) {
    JsonElement waiting = Json.at(container, "state", "waiting");
    if (waiting != null) {
      String lastRun =
          exit(Json.at(container, "lastState", "terminated"))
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
    return exit(Json.at(container, "state", "terminated"));
  }

  private static Optional<String> exit(@Nullable JsonElement terminated) {
    long code = Json.integer(terminated, "exitCode").orElse(0);
    return code == 0 ? Optional.empty() : Optional.of("exited with " + code + detail(terminated));
  }
}
