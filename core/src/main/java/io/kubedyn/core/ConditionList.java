package io.kubedyn.core;

import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Changes an object's {@code status.conditions} by Kubernetes' conventions. */
final class ConditionList {
  private static final String PATH = "status.conditions";
  private static final String TIME = "lastTransitionTime";

  private ConditionList() {}

  static JsonObject entry(
      KubeObject object, String type, String status, String reason, String message) {
    if (type.isBlank() || !Set.of("True", "False", "Unknown").contains(status)) {
      throw new InvalidInputException(
          "a condition needs a type, and the status True, False or Unknown; it has \""
              + Printable.line(type + "=" + status)
              + "\"");
    }
    JsonObject condition = new JsonObject();
    condition.addProperty("type", type);
    condition.addProperty("status", status);
    condition.addProperty("reason", reason);
    condition.addProperty("message", message);
    object
        .generation()
        .ifPresent(generation -> condition.addProperty("observedGeneration", generation));
    return condition;
  }

  static KubeObject put(KubeObject object, JsonObject given, Instant now) {
    List<JsonObject> all = Json.objects(object.get(PATH).orElse(null));
    Predicate<JsonObject> isReplaced =
        other -> Json.text(other, "type").equals(Json.text(given, "type"));
    JsonObject condition = given.deepCopy();
    condition.addProperty(
        TIME,
        all.stream()
            .filter(isReplaced)
            .reduce((earlier, later) -> later)
            .filter(old -> Json.text(old, "status").equals(Json.text(given, "status")))
            .map(old -> Json.text(old, TIME))
            .filter(time -> !time.isEmpty())
            .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString()));
    return object.with(
        PATH,
        Stream.concat(
                all.stream().map(old -> isReplaced.test(old) ? condition : old),
                Stream.of(condition))
            .distinct()
            .toList());
  }
}
