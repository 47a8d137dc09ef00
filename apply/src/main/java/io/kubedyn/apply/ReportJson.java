package io.kubedyn.apply;

import com.google.gson.JsonObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Models;

/** The JSON form of a report. Users store it, so members may be added but never changed. */
final class ReportJson {
  private static final int FORMAT_VERSION = 1;

  private ReportJson() {}

  static JsonObject write(ApplyReport report) {
    JsonObject json = new JsonObject();
    json.addProperty("formatVersion", FORMAT_VERSION);
    json.addProperty("dryRun", report.isDryRun());
    json.add("changes", Models.toTree(report.changes().stream().map(ReportJson::write).toList()));
    json.add(
        "notAttempted",
        Models.toTree(report.notAttempted().stream().map(ReportJson::write).toList()));
    return json;
  }

  private static JsonObject write(Change change) {
    JsonObject json = write(change.ref());
    json.addProperty("action", change.action().toString());
    change
        .origin()
        .ifPresent(
            origin -> {
              json.addProperty("file", origin.file());
              json.addProperty("line", origin.line());
            });
    change.failure().ifPresent(failure -> json.addProperty("message", failure.getMessage()));
    if (!change.warnings().isEmpty()) {
      json.add("warnings", Models.toTree(change.warnings()));
    }
    return json;
  }

  private static JsonObject write(ObjectRef ref) {
    JsonObject json = new JsonObject();
    json.addProperty("apiVersion", ref.gvk().apiVersion());
    json.addProperty("kind", ref.gvk().kind());
    json.addProperty("namespace", ref.namespace().orElse(""));
    json.addProperty("name", ref.name());
    return json;
  }
}
