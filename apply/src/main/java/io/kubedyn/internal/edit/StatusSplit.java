package io.kubedyn.internal.edit;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.normalize.Quantities;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/**
 * Finds changes that the server would accept and then drop. Where a kind has a status subresource,
 * a write to the object stores no status, and a write to the subresource stores little else.
 */
enum StatusSplit {
  /** The write stores all that it is given. */
  NONE,
  OBJECT,
  STATUS;

  private static final Set<String> ENVELOPE = Set.of("apiVersion", "kind", "metadata");

  /** Some built-in kinds store some of these through the subresource, so only the answer tells. */
  private static final List<String> METADATA =
      List.of("labels", "annotations", "finalizers", "ownerReferences");

  static StatusSplit of(ResourceClient client) {
    if (client.subresourceName().isEmpty()) {
      return client.type().subresources().contains("status") ? OBJECT : NONE;
    }
    return client.subresourceName().equals("status") ? STATUS : NONE;
  }

  /** Refuses the merge patch of an edit, which holds nothing but changes. */
  void checkEdit(KubeObject live, JsonObject patch) {
    for (String field : patch.keySet()) {
      // A function that builds its result anew, and so without a status, asks nothing about it.
      if (drops(field) && !patch.get(field).isJsonNull()) {
        throw refusal(live.toString(), field);
      }
    }
  }

  /** Refuses a JSON patch that writes to the other side. */
  void checkOperations(String subject, JsonArray operations) {
    for (JsonObject operation : Json.objects(operations)) {
      String op = Json.text(operation, "op");
      for (String end : op.equals("move") ? List.of("path", "from") : List.of("path")) {
        String[] steps = Json.text(operation, end).split("/", 3);
        if (!op.equals("test") && steps.length > 1 && drops(steps[1])) {
          throw refusal(subject, steps[1]);
        }
      }
    }
  }

  /** Whether a body holds anything that may be dropped, so that it must be compared. */
  boolean concerns(JsonObject body) {
    return body.keySet().stream().anyMatch(field -> drops(field) && !asksNothing(body, field))
        || (this == STATUS
            && METADATA.stream().anyMatch(field -> Json.at(body, "metadata", field) != null));
  }

  /** Refuses a body that differs from the live object on the other side. */
  void checkBody(JsonObject body, KubeObject live) {
    JsonObject asked =
        Quantities.normalize(body.deepCopy(), live.gvk().groupKind()).getAsJsonObject();
    JsonElement held = Quantities.normalize(live.toJsonTree());
    for (String field : asked.keySet()) {
      if (drops(field)
          && !asksNothing(asked, field)
          && !holds(Json.at(held, field), asked.get(field))) {
        throw refusal(live.toString(), field);
      }
    }
  }

  /** Fails if the metadata was to change through the subresource, and stayed as it was. */
  void checkMetadataStored(JsonObject body, KubeObject before, KubeObject stored) {
    for (String field : this == STATUS ? METADATA : List.<String>of()) {
      JsonElement asked = Json.at(body, "metadata", field);
      JsonElement held = stored.get("metadata." + field).orElse(null);
      if (asked != null
          && !holds(held, asked)
          && Json.equal(held, before.get("metadata." + field).orElse(null))) {
        throw new InvalidInputException(
            stored
                + ": the status was written, but the server dropped the change to metadata."
                + field
                + "; make that change without status()");
      }
    }
  }

  /** The labels, annotations and so on that a JSON patch sets or removes, as a merge patch. */
  static JsonObject metadataIn(JsonArray operations) {
    JsonObject metadata = new JsonObject();
    for (JsonObject operation : Json.objects(operations)) {
      String[] steps = Json.text(operation, "path").split("/", -1);
      if (Set.of("add", "replace", "remove").contains(Json.text(operation, "op"))
          && steps.length > 2
          && steps[1].equals("metadata")) {
        if (steps.length == 3) {
          metadata.add(steps[2], operation.get("value"));
        } else if (Set.of("labels", "annotations").contains(steps[2])) {
          JsonObject map =
              metadata.get(steps[2]) instanceof JsonObject known ? known : new JsonObject();
          map.add(steps[3].replace("~1", "/").replace("~0", "~"), operation.get("value"));
          metadata.add(steps[2], map);
        }
      }
    }
    JsonObject body = new JsonObject();
    body.add("metadata", metadata);
    return body;
  }

  /**
   * Generators write a status of zero values into a manifest. In a patch, such values are meant.
   */
  private static boolean asksNothing(JsonObject body, String field) {
    JsonElement value = body.get(field);
    boolean manifest = body.has("kind") && Json.text(body, "metadata", "resourceVersion").isEmpty();
    return Json.isEmpty(value) || (manifest && holds(null, value));
  }

  private boolean drops(String field) {
    return switch (this) {
      case NONE -> false;
      case OBJECT -> field.equals("status");
      // A strategic merge's directives begin with $.
      case STATUS -> !field.equals("status") && !ENVELOPE.contains(field) && !field.startsWith("$");
    };
  }

  /**
   * Whether a value has all that is asked for. What is not mentioned is no difference, since a
   * model may lack fields; nor are the zero values that generators write for absent ones.
   */
  private static boolean holds(@Nullable JsonElement held, JsonElement asked) {
    if (asked instanceof JsonObject fields) {
      return fields.keySet().stream().allMatch(key -> holds(Json.at(held, key), fields.get(key)));
    }
    if (asked instanceof JsonArray wanted && held instanceof JsonArray list) {
      return wanted.size() == list.size()
          && IntStream.range(0, list.size()).allMatch(i -> holds(list.get(i), wanted.get(i)));
    }
    return Json.isEmpty(held)
        ? Json.isEmpty(asked) || Set.of("0", "false", "\"\"").contains(asked.toString())
        : Json.equal(held, asked);
  }

  private InvalidInputException refusal(String subject, String field) {
    return new InvalidInputException(
        subject
            + (this == OBJECT
                ? ": the server would drop the change to status, so nothing was written; make that change through status()"
                : ": the server would drop the change to "
                    + field
                    + ", so nothing was written; make that change without status()"));
  }
}
