package io.kubedyn.plan;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The JSON form of a plan's report. Users store it, so members may be added but never changed. */
final class PlanJson {
  private static final int FORMAT_VERSION = 1;

  private PlanJson() {}

  static JsonObject write(PlanReport report) {
    JsonObject json = new JsonObject();
    json.addProperty("formatVersion", FORMAT_VERSION);
    json.addProperty("dryRun", report.isDryRun());
    json.addProperty("changed", report.changed());
    json.add("phases", Models.toTree(report.phases().stream().map(PlanJson::write).toList()));
    JsonArray pruned = new JsonArray();
    report
        .pruned()
        .forEach(
            (target, prune) -> {
              JsonObject entry = new JsonObject();
              entry.addProperty("target", target);
              entry.add("report", Json.parse(prune.toJson()));
              pruned.add(entry);
            });
    json.add("pruned", pruned);
    report.notPruned().ifPresent(reason -> json.addProperty("notPruned", reason));
    report.failure().ifPresent(failure -> json.addProperty("failure", failure));
    return json;
  }

  private static JsonObject write(PhaseReport phase) {
    JsonObject json = new JsonObject();
    json.addProperty("phase", phase.name());
    json.addProperty("outcome", phase.outcome().toString());
    phase.reason().ifPresent(reason -> json.addProperty("reason", reason));
    phase.target().ifPresent(target -> json.addProperty("target", target));
    json.addProperty("changed", phase.changed());
    phase.applied().ifPresent(applied -> json.add("applied", Json.parse(applied.toJson())));
    json.add("waits", Models.toTree(phase.waits().stream().map(PlanJson::write).toList()));
    return json;
  }

  private static JsonObject write(WaitResult wait) {
    JsonObject json = new JsonObject();
    json.addProperty("subject", wait.subject());
    json.addProperty("before", wait.isBefore());
    json.addProperty("met", wait.isMet());
    wait.reason().ifPresent(reason -> json.addProperty("reason", reason));
    json.add("captured", Models.toTree(wait.captured()));
    json.addProperty("seconds", wait.seconds());
    return json;
  }

  static PlanReport parse(String text) {
    try {
      return read(Json.parse(text));
    } catch (JsonParseException e) {
      throw notAReport(String.valueOf(e.getMessage()));
    }
  }

  static PlanReport read(JsonElement json) {
    long version =
        Json.integer(json, "formatVersion")
            .orElseThrow(() -> notAReport("it has no formatVersion"));
    if (version != FORMAT_VERSION) {
      throw new InvalidInputException(
          "the plan report is in format %d, and this version of kubedyn reads format %d"
              .formatted(version, FORMAT_VERSION));
    }
    Map<String, ApplyReport> pruned = new LinkedHashMap<>();
    for (JsonObject entry : list(json, "pruned")) {
      pruned.put(text(entry, "target"), ApplyReport.fromJson(Json.write(member(entry, "report"))));
    }
    return new PlanReport(
        flag(json, "dryRun"),
        list(json, "phases").stream().map(PlanJson::readPhase).toList(),
        pruned,
        Json.text(json, "notPruned"),
        Json.text(json, "failure"));
  }

  private static PhaseReport readPhase(JsonObject json) {
    String outcome = text(json, "outcome");
    JsonElement applied = Json.at(json, "applied");
    return new PhaseReport(
        text(json, "phase"),
        Stream.of(PhaseReport.Outcome.values())
            .filter(known -> known.toString().equals(outcome))
            .findFirst()
            .orElseThrow(() -> notAReport("the outcome \"" + outcome + "\" is unknown")),
        Json.text(json, "reason"),
        Json.text(json, "target"),
        applied == null ? null : ApplyReport.fromJson(Json.write(applied)),
        list(json, "waits").stream().map(PlanJson::readWait).toList());
  }

  private static WaitResult readWait(JsonObject json) {
    if (!(member(json, "seconds") instanceof JsonPrimitive seconds && seconds.isNumber())) {
      throw notAReport("seconds is not a number");
    }
    return new WaitResult(
        text(json, "subject"),
        flag(json, "before"),
        flag(json, "met"),
        Json.text(json, "reason"),
        Json.stringMap(json, "captured"),
        Duration.ofMillis(Math.round(seconds.getAsDouble() * 1000)));
  }

  private static List<JsonObject> list(JsonElement json, String name) {
    List<JsonObject> objects = Json.objects(json, name);
    if (member(json, name) instanceof JsonArray array && array.size() == objects.size()) {
      return objects;
    }
    throw notAReport(name + " is not a list of objects");
  }

  private static boolean flag(JsonElement json, String name) {
    if (member(json, name) instanceof JsonPrimitive value && value.isBoolean()) {
      return value.getAsBoolean();
    }
    throw notAReport(name + " is neither true nor false");
  }

  private static String text(JsonElement json, String name) {
    if (Json.isString(member(json, name))) {
      return Json.text(json, name);
    }
    throw notAReport(name + " is not a string");
  }

  private static JsonElement member(JsonElement json, String name) {
    return Optional.ofNullable(Json.at(json, name))
        .orElseThrow(() -> notAReport(name + " is missing"));
  }

  private static InvalidInputException notAReport(String why) {
    return new InvalidInputException("not a plan report: " + why);
  }
}
