package io.kubedyn.apply;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.report.RefJson;
import io.kubedyn.internal.fields.Diff;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.journal.Entry;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The JSON form of a report. Users store it, so members may be added but never changed. */
final class ReportJson {
  private static final int FORMAT_VERSION = 1;

  private ReportJson() {}

  static JsonObject write(ApplyReport report) {
    JsonObject json = new JsonObject();
    json.addProperty("formatVersion", FORMAT_VERSION);
    json.addProperty("dryRun", report.isDryRun());
    report.failure().ifPresent(failure -> json.addProperty("failure", failure));
    json.add("changes", Models.toTree(report.changes().stream().map(ReportJson::write).toList()));
    json.add(
        "notAttempted", Models.toTree(report.notAttempted().stream().map(RefJson::write).toList()));
    addUnless(json, "warnings", report.warnings(), List.of());
    report.rollback().ifPresent(rollback -> json.add("rollback", write(rollback)));
    return json;
  }

  static ApplyReport read(String text) {
    try {
      return read(Json.parse(text));
    } catch (JsonParseException e) {
      throw new InvalidInputException("the report is " + e.getMessage(), e);
    }
  }

  private static ApplyReport read(JsonElement json) {
    if (!Json.integer(json, "formatVersion").equals(OptionalLong.of(FORMAT_VERSION))
        || !(Json.at(json, "changes") instanceof JsonArray)) {
      throw new InvalidInputException(
          "this is not an apply report of format "
              + FORMAT_VERSION
              + "; its formatVersion is \""
              + Json.text(json, "formatVersion")
              + "\"");
    }
    return new ApplyReport(
        Json.isTrue(json, "dryRun"),
        Json.objects(json, "changes").stream().map(ReportJson::readChange).toList(),
        Json.objects(json, "notAttempted").stream().map(RefJson::read).toList(),
        Json.strings(json, "warnings"),
        Json.text(json, "failure"),
        Json.at(json, "rollback") instanceof JsonObject rollback ? read(rollback) : null);
  }

  static JsonObject write(Change change) {
    JsonObject json = RefJson.write(change.ref());
    json.addProperty("action", change.action().toString());
    change
        .origin()
        .ifPresent(
            origin -> {
              json.addProperty("file", origin.file());
              json.addProperty("line", origin.line());
            });
    change.message().ifPresent(message -> json.addProperty("message", message));
    change.hook().ifPresent(event -> json.addProperty("hook", event));
    addUnless(json, "secretDigest", change.entry.secretDigest(), "");
    addUnless(json, "validated", change.isValidated(), true);
    addUnless(json, "recreated", change.wasRecreated(), false);
    addUnless(json, "unverified", change.entry.is(Entry.Flag.UNVERIFIED), false);
    addUnless(json, "generationRose", change.generationRose(), false);
    addUnless(json, "warnings", change.warnings(), List.of());
    addUnless(json, "repairs", change.repairs(), List.of());
    addUnless(json, "fields", change.fields().stream().map(ReportJson::write).toList(), List.of());
    addUnless(json, "moves", change.moves().stream().map(ReportJson::write).toList(), List.of());
    addUnless(json, "diff", change.diff(), "");
    return json;
  }

  static Change readChange(JsonObject json) {
    String name = Json.text(json, "action");
    Action action =
        Stream.of(Action.values())
            .filter(known -> known.toString().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidInputException("the report has an unknown action \"" + name + "\""));
    String message = Json.text(json, "message");
    Entry entry =
        Entry.of(RefJson.read(json), Change.outcomeOf(action))
            .withOrigin(
                json.has("file")
                    ? Optional.of(
                        Origin.of(
                            Json.text(json, "file"), (int) Json.integer(json, "line").orElse(0)))
                    : Optional.empty())
            .withMessage(message)
            .with(Entry.Flag.GENERATION_ROSE, Json.isTrue(json, "generationRose"))
            .with(Entry.Flag.UNVALIDATED, Json.text(json, "validated").equals("false"))
            .with(Entry.Flag.UNVERIFIED, Json.isTrue(json, "unverified"))
            .with(Entry.Flag.RECREATED, Json.isTrue(json, "recreated"))
            .withWarnings(Json.strings(json, "warnings"))
            .withRepairs(Json.strings(json, "repairs"))
            .asHook(Json.text(json, "hook"))
            .withSecretDigest(Json.text(json, "secretDigest"))
            .withMoves(
                Json.objects(json, "moves").stream()
                    .map(
                        move ->
                            new ManagedFields.Move(
                                readPath(move),
                                Json.strings(move, "from"),
                                Json.strings(move, "to")))
                    .toList())
            .withDiff(
                Json.objects(json, "fields").stream()
                    .map(
                        field ->
                            new Diff.Field(
                                readPath(field),
                                field.get("before"),
                                field.get("after"),
                                List.of()))
                    .toList(),
                Json.text(json, "diff"));
    return new Change(
        action == Action.FAILED ? entry.withFailure(new KubeException(message)) : entry);
  }

  static JsonObject write(FieldChange field) {
    JsonObject json = new JsonObject();
    json.addProperty("path", field.path().toString());
    field.before().ifPresent(value -> json.add("before", value));
    field.after().ifPresent(value -> json.add("after", value));
    return json;
  }

  private static JsonObject write(FieldMove move) {
    JsonObject json = new JsonObject();
    json.addProperty("path", move.path().toString());
    json.add("from", Models.toTree(move.from()));
    json.add("to", Models.toTree(move.to()));
    return json;
  }

  private static FieldPath readPath(JsonObject json) {
    return FieldPath.parse(Json.text(json, "path"));
  }

  private static void addUnless(JsonObject json, String name, Object value, Object usual) {
    if (!value.equals(usual)) {
      json.add(name, Models.toTree(value));
    }
  }
}
