package io.kubedyn.testkit;

import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.Map;

/**
 * What a kubelet reports of one container.
 *
 * @param state waiting, running or terminated, as the API writes it
 * @param lastState empty unless it has been restarted, or is about to be
 */
record ContainerState(Map<String, ?> state, Map<String, ?> lastState, int restarts, boolean ready) {
  static ContainerState running(Instant since, boolean ready) {
    return new ContainerState(
        Map.of("running", Map.of("startedAt", Trees.time(since))), Map.of(), 0, ready);
  }

  static ContainerState waiting(String reason, String message) {
    return new ContainerState(
        Map.of("waiting", Map.of("reason", reason, "message", message)), Map.of(), 0, false);
  }

  static ContainerState terminated(int exitCode, Instant start, Instant end) {
    return new ContainerState(
        Map.of(
            "terminated",
            Map.of(
                "exitCode",
                exitCode,
                "reason",
                exitCode == 0 ? "Completed" : "Error",
                "startedAt",
                Trees.time(start),
                "finishedAt",
                Trees.time(end))),
        Map.of(),
        0,
        false);
  }

  ContainerState after(Map<String, ?> last, int restartCount) {
    return new ContainerState(state, last, restartCount, ready);
  }

  ContainerState asReady() {
    return new ContainerState(state, lastState, restarts, true);
  }

  JsonObject toStatusOf(JsonObject container) {
    return Trees.of(
        Map.of(
            "name",
            container.get("name"),
            "image",
            container.get("image"),
            "imageID",
            "",
            "restartCount",
            restarts,
            "ready",
            ready,
            "started",
            state.containsKey("running"),
            "state",
            state,
            "lastState",
            lastState));
  }
}
