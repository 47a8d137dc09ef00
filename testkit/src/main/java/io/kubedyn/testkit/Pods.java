package io.kubedyn.testkit;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.time.Instant;

/** Writes the pod statuses that a test asks for. */
final class Pods {
  private static final int CONFLICT = 409;
  private static final int INVALID = 422;

  private final Api api;

  Pods(Api api) {
    this.api = api;
  }

  void mark(String namespace, String name, String phase, ContainerState state) {
    String path = path(namespace, name);
    Poll.until(
        "an update of " + path + " without a conflict",
        () -> {
          Api.Answer answer = write(api.get(path).json(), phase, state);
          if (answer.status() != CONFLICT) {
            answer.requireSuccess();
          }
          return answer.succeeded();
        });
  }

  /**
   * Marks the pods running that nobody has marked yet. What cannot be done now is left for later.
   */
  void runNew(String namespace) {
    Api.Answer pending =
        api.get(Api.namespacePath(namespace) + "/pods?fieldSelector=status.phase%3DPending");
    if (!pending.succeeded()) {
      return;
    }
    for (JsonElement item : pending.json().getAsJsonArray("items")) {
      JsonObject pod = item.getAsJsonObject();
      if (!pod.getAsJsonObject("status").has("containerStatuses")) {
        Api.Answer answer = write(pod, "Running", ContainerState.running(Instant.now(), true));
        if (answer.status() == INVALID) {
          answer.requireSuccess();
        }
      }
    }
  }

  /** The pod's resource version goes along, so that a concurrent mark is never overwritten. */
  private Api.Answer write(JsonObject pod, String phase, ContainerState state) {
    return api.put(
        Trees.path("pods", pod) + "/status",
        PodState.uniform(pod, phase, state).applyTo(pod, true));
  }

  private static String path(String namespace, String name) {
    return Api.namespacePath(namespace) + "/pods/" + Api.checkedName("pod", name);
  }
}
