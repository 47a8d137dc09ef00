package io.kubedyn.wait.readiness;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One entry of a list of conditions. */
record StatusCondition(JsonObject json) {
  static List<StatusCondition> in(JsonElement holder) {
    return Json.objects(holder, "conditions").stream().map(StatusCondition::new).toList();
  }

  String type() {
    return Json.text(json, "type");
  }

  String status() {
    return Json.text(json, "status");
  }

  String reason() {
    return Json.text(json, "reason");
  }

  Optional<Instant> time(String field) {
    return Observed.time(Json.text(json, field));
  }

  boolean is(String type, String status) {
    return type().equals(type) && status().equals(status);
  }

  /** Custom resources also write {@code true}, as text or as a boolean. */
  boolean isTrue() {
    return status().equalsIgnoreCase("true");
  }

  boolean isFalse() {
    return status().equalsIgnoreCase("false");
  }

  /** The generation that the condition describes, or 0 if it does not say. */
  long generation() {
    return Json.integer(json, "observedGeneration").orElse(0);
  }

  String describe() {
    String fact = status().isEmpty() ? type() : type() + "=" + status();
    return Reasons.explained(fact, reason(), Json.text(json, "message"));
  }

  Assessment asCurrent() {
    return Assessment.current(describe());
  }

  Assessment asInProgress() {
    return Assessment.inProgress(describe());
  }

  Assessment asFailed() {
    return Assessment.failed(describe());
  }
}
