package io.kubedyn.testkit;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * What a kubelet reports of a pod.
 *
 * @param reason why the pod as a whole has failed, or empty
 * @param containers by name, the init containers too
 */
record PodState(
    String phase, String reason, boolean initialized, Map<String, ContainerState> containers) {
  /** A state in which all of a pod's containers are alike, and its init containers are done. */
  static PodState uniform(JsonObject pod, String phase, ContainerState state) {
    Instant now = Instant.now();
    Map<String, ContainerState> containers = new HashMap<>();
    Trees.objects(pod, "spec", "initContainers")
        .forEach(
            init ->
                containers.put(
                    Trees.text(init, "name"),
                    isSidecar(init) ? state : ContainerState.terminated(0, now, now).asReady()));
    Trees.objects(pod, "spec", "containers")
        .forEach(container -> containers.put(Trees.text(container, "name"), state));
    return new PodState(phase, "", true, containers);
  }

  /** An init container with a restart policy lives as long as the others. */
  static boolean isSidecar(JsonObject initContainer) {
    return initContainer.has("restartPolicy");
  }

  /** A copy of the pod in this state. The conditions that others have written stay. */
  JsonObject applyTo(JsonObject pod, boolean nodeIsReady) {
    JsonObject copy = pod.deepCopy();
    JsonObject status = copy.getAsJsonObject("status");
    String now = Trees.time(Instant.now());
    status.addProperty("phase", phase);
    if (!reason.isEmpty()) {
      status.addProperty("reason", reason);
    }
    if (!status.has("startTime")) {
      status.addProperty("startTime", now);
    }
    Map<String, JsonObject> conditions = new LinkedHashMap<>();
    Trees.objects(status, "conditions")
        .forEach(condition -> conditions.put(Trees.text(condition, "type"), condition));
    boolean containersReady =
        phase.equals("Running") && containers.values().stream().allMatch(ContainerState::ready);
    boolean gatesOpen =
        Trees.objects(pod, "spec", "readinessGates").stream()
            .allMatch(gate -> holds(conditions.get(Trees.text(gate, "conditionType"))));
    String unready =
        switch (phase) {
          case "Succeeded" -> "PodCompleted";
          case "Failed" -> "PodFailed";
          default -> "ContainersNotReady";
        };
    set(conditions, "PodScheduled", true, "", now);
    set(conditions, "Initialized", initialized, "ContainersNotInitialized", now);
    set(conditions, "ContainersReady", containersReady, unready, now);
    set(
        conditions,
        "Ready",
        containersReady && gatesOpen && nodeIsReady,
        !containersReady ? unready : nodeIsReady ? "ReadinessGatesNotReady" : "NodeNotReady",
        now);
    status.add("conditions", list(conditions.values().stream()));
    status.add("containerStatuses", statuses(pod, "containers"));
    if (Trees.object(pod, "spec").has("initContainers")) {
      status.add("initContainerStatuses", statuses(pod, "initContainers"));
    }
    return copy;
  }

  private JsonArray statuses(JsonObject pod, String field) {
    return list(
        Trees.objects(pod, "spec", field).stream()
            .map(
                container ->
                    requireNonNull(containers.get(Trees.text(container, "name")))
                        .toStatusOf(container)));
  }

  private static void set(
      Map<String, JsonObject> conditions,
      String type,
      boolean holds,
      String reasonIfNot,
      String now) {
    JsonObject old = conditions.get(type);
    JsonObject condition =
        Trees.of(
            Map.of(
                "type",
                type,
                "status",
                holds ? "True" : "False",
                "lastTransitionTime",
                old != null
                        && holds(old) == holds
                        && !Trees.text(old, "lastTransitionTime").isEmpty()
                    ? Trees.text(old, "lastTransitionTime")
                    : now));
    if (!holds) {
      condition.addProperty("reason", reasonIfNot);
    }
    conditions.put(type, condition);
  }

  private static boolean holds(@Nullable JsonObject condition) {
    return condition != null && Trees.text(condition, "status").equals("True");
  }

  private static JsonArray list(Stream<JsonObject> elements) {
    JsonArray list = new JsonArray();
    elements.forEach(list::add);
    return list;
  }
}
