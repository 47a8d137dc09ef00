package io.kubedyn.wait.readiness;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** An object at one moment. Whatever has the wrong type reads as missing. */
record Observed(KubeObject object, JsonObject status, Instant now) {
  static Observed of(KubeObject object, Instant now) {
    JsonElement status = object.get("status").orElse(null);
    return new Observed(object, status instanceof JsonObject map ? map : new JsonObject(), now);
  }

  static Optional<Instant> time(String text) {
    try {
      return Optional.of(OffsetDateTime.parse(text).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  String groupKind() {
    return object.gvk().groupKind();
  }

  String spec(String path) {
    return object.string("spec." + path).orElse("");
  }

  /** No controller answers for an object that its spec switches off. */
  boolean isSwitchedOff() {
    return Stream.of("suspend", "suspended", "paused").anyMatch(flag -> spec(flag).equals("true"));
  }

  long wantedReplicas() {
    return object.integer("spec.replicas").orElse(1);
  }

  String text(String field) {
    return Json.text(status, field);
  }

  long count(String field) {
    return Json.integer(status, field).orElse(0);
  }

  boolean has(String field) {
    return Json.integer(status, field).isPresent();
  }

  /** Whether the status holds any value: a typed client writes empty lists and maps. */
  boolean hasStatus() {
    return holdsValue(status);
  }

  List<StatusCondition> conditions() {
    return StatusCondition.in(status);
  }

  Optional<StatusCondition> condition(String type) {
    return conditions().stream().filter(c -> c.type().equals(type)).findFirst();
  }

  Optional<StatusCondition> condition(String type, String value) {
    return conditions().stream().filter(c -> c.is(type, value)).findFirst();
  }

  /** As in kstatus, which also distrusts a generation that is ahead, as after a restore. */
  boolean isStale() {
    return object.generation().isPresent()
        && has("observedGeneration")
        && count("observedGeneration") != object.generation().getAsLong();
  }

  Assessment awaitingController() {
    OptionalLong generation = object.generation();
    return Assessment.inProgress(
        "its controller has not observed "
            + (generation.isPresent() ? "generation " + generation.getAsLong() : "it")
            + " yet");
  }

  /** InProgress, as in "1 of 3 replicas are ready", if a count is under its goal. */
  Optional<Assessment> shortOf(long goal, String field, String what) {
    return count(field) < goal
        ? Optional.of(Assessment.inProgress(count(field) + " of " + goal + " " + what))
        : Optional.empty();
  }

  /** The phase, with the status's own reason and message. */
  String describePhase() {
    return text("phase").isEmpty()
        ? "no phase yet"
        : Reasons.explained("phase is " + text("phase"), text("reason"), text("message"));
  }

  private static boolean holdsValue(JsonElement element) {
    Deque<JsonElement> left = new ArrayDeque<>(List.of(element));
    while (!left.isEmpty()) {
      JsonElement next = left.pop();
      if (next instanceof JsonObject map) {
        left.addAll(map.asMap().values());
      } else if (next instanceof JsonArray list) {
        left.addAll(list.asList());
      } else if (next.isJsonPrimitive()) {
        return true;
      }
    }
    return false;
  }
}
