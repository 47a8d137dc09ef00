package io.kubedyn.testkit;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pod's phase, and the state that all its containers share, as of a time. */
record PodState(String phase, Map<String, ?> containerState, String time) {
  private static final Gson GSON = new Gson();

  static PodState running() {
    String now = now();
    return new PodState("Running", Map.of("running", Map.of("startedAt", now)), now);
  }

  static PodState succeeded() {
    String now = now();
    return new PodState("Succeeded", terminated(0, now), now);
  }

  static PodState failed() {
    String now = now();
    return new PodState("Failed", terminated(1, now), now);
  }

  static PodState waiting(String reason, String message) {
    return new PodState(
        "Pending", Map.of("waiting", Map.of("reason", reason, "message", message)), now());
  }

  /** A copy of the pod in this state. */
  JsonObject applyTo(JsonObject pod) {
    JsonObject copy = pod.deepCopy();
    JsonObject spec = copy.getAsJsonObject("spec");
    JsonObject status = copy.getAsJsonObject("status");
    status.addProperty("phase", phase);
    if (!status.has("startTime")) {
      status.addProperty("startTime", time);
    }
    status.add(
        "conditions",
        GSON.toJsonTree(
            List.of(
                condition("PodScheduled", true),
                condition("Initialized", true),
                condition("ContainersReady", isRunning()),
                condition("Ready", isRunning()))));
    status.add("containerStatuses", statuses(spec.getAsJsonArray("containers"), false));
    if (spec.has("initContainers")) {
      status.add("initContainerStatuses", statuses(spec.getAsJsonArray("initContainers"), true));
    }
    return copy;
  }

  private JsonArray statuses(JsonArray containers, boolean init) {
    JsonArray statuses = new JsonArray();
    for (JsonElement element : containers) {
      JsonObject container = element.getAsJsonObject();
      // An init container with a restart policy is a sidecar, and lives as long as the others.
      boolean done = init && !container.has("restartPolicy");
      statuses.add(
          GSON.toJsonTree(
              Map.of(
                  "name",
                  container.get("name"),
                  "image",
                  container.get("image"),
                  "imageID",
                  "",
                  "restartCount",
                  0,
                  "ready",
                  done || isRunning(),
                  "started",
                  !done && isRunning(),
                  "state",
                  done ? terminated(0, time) : containerState)));
    }
    return statuses;
  }

  private Map<String, String> condition(String type, boolean holds) {
    Map<String, String> condition =
        new HashMap<>(
            Map.of("type", type, "status", holds ? "True" : "False", "lastTransitionTime", time));
    if (!holds) {
      condition.put(
          "reason",
          switch (phase) {
            case "Succeeded" -> "PodCompleted";
            case "Failed" -> "PodFailed";
            default -> "ContainersNotReady";
          });
    }
    return condition;
  }

  private boolean isRunning() {
    return phase.equals("Running");
  }

  private static Map<String, ?> terminated(int exitCode, String time) {
    String reason = exitCode == 0 ? "Completed" : "Error";
    return Map.of(
        "terminated",
        Map.of("exitCode", exitCode, "reason", reason, "startedAt", time, "finishedAt", time));
  }

  private static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
