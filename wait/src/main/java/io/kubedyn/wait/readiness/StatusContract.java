package io.kubedyn.wait.readiness;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * What one version of a CRD says about its objects' status: whether one is due, and which part of
 * it decides.
 *
 * <p>The printer columns are the best evidence, as they show what the kind's authors look at. The
 * status subresource is none: generators add it to every kind.
 *
 * @hidden
 */
@Internal
public final class StatusContract {
  private static final Pattern CONDITION_COLUMN =
      Pattern.compile(
          "\\.status\\.conditions\\[\\?\\(\\s*@\\.type\\s*==\\s*\\\\?[\"']([^\"'\\\\]+)\\\\?[\"']\\s*\\)\\]\\.\\w+");
  private static final Pattern FIELD_COLUMN = Pattern.compile("\\.status((?:\\.\\w+){1,6})");
  private static final Pattern STATE_NAME = Pattern.compile("(?i).*(phase|state|status|health)");
  private static final Pattern READY_NAME =
      Pattern.compile(
          "(?i)(is)?(ready|available|healthy).*|.*(ready|available|healthy)(replicas|nodes|instances|pods)?");

  /** The best first. Where one is printed, the other conditions are details. */
  private static final List<String> SUMMARIES =
      List.of("Ready", "Available", "Healthy", "Succeeded");

  /** Good words for states that a sound object may be out of, as when nothing uses it. */
  private static final Pattern OPTIONAL = Pattern.compile("(?i)active|.*(attached|released)");

  /** The conditions that must be true. */
  final List<String> conditions;

  /** The paths under the status of the printed phases and flags. */
  final List<List<String>> fields;

  private final Map<List<String>, List<String>> enums = new HashMap<>();
  private final boolean due;

  private final JsonElement defaultStatus;
  private final boolean declaresGeneration;

  private StatusContract(
      JsonElement version,
      List<JsonObject> columns,
      @Nullable JsonElement schema,
      boolean dueElsewhere) {
    List<String> printed = new ArrayList<>();
    List<List<String>> verdicts = new ArrayList<>();
    boolean counts = Json.at(version, "subresources", "scale") != null;
    for (JsonObject column : columns) {
      String path = Json.text(column, "jsonPath") + Json.text(column, "JSONPath");
      Matcher condition = CONDITION_COLUMN.matcher(path);
      Matcher field = FIELD_COLUMN.matcher(path);
      boolean titled = isVerdict(Json.text(column, "name"));
      if (condition.matches()) {
        printed.add(condition.group(1));
      } else if (field.matches()) {
        List<String> keys = List.of(field.group(1).substring(1).split("\\.", -1));
        String name = keys.get(keys.size() - 1);
        boolean count =
            Json.text(column, "type").equals("integer") || name.matches("(?i).*replicas");
        boolean decides =
            (titled || isVerdict(name))
                && !name.matches("(?i).*(message|reason|time|timestamp|version)");
        counts |= decides && count;
        if (decides && !count) {
          verdicts.add(keys);
        }
      } else {
        // Such as the last condition, whatever its type.
        counts |= titled && path.startsWith(".status.");
      }
    }
    this.conditions = deciding(printed);
    this.fields = List.copyOf(verdicts);
    Stream.concat(fields.stream(), Stream.of(List.of("phase"), List.of("state")))
        .forEach(keys -> enums.put(keys, Json.strings(property(schema, keys), "enum")));
    this.defaultStatus = defaults(schema);
    boolean tracksGeneration = Json.integer(defaultStatus, "observedGeneration").isPresent();
    this.declaresGeneration = Json.at(schema, "properties", "observedGeneration") != null;
    this.due =
        dueElsewhere
            || counts
            || !conditions.isEmpty()
            || !fields.isEmpty()
            || tracksGeneration
            || expectsResults(schema);
  }

  /** The contract of each version of a CRD; none for any other object. */
  public static Map<GroupVersionKind, StatusContract> of(KubeObject crd) {
    // One controller serves all versions, and the older ones often lack the columns.
    Map<GroupVersionKind, StatusContract> alone = of(crd, false);
    return alone.values().stream().anyMatch(contract -> contract.due) ? of(crd, true) : alone;
  }

  private static Map<GroupVersionKind, StatusContract> of(KubeObject crd, boolean due) {
    Map<GroupVersionKind, StatusContract> contracts = new HashMap<>();
    if (!crd.gvk().groupKind().equals("CustomResourceDefinition.apiextensions.k8s.io")) {
      return contracts;
    }
    JsonElement spec = crd.get("spec").orElse(null);
    for (JsonObject version : Json.objects(spec, "versions")) {
      // In v1beta1, all versions could share their columns and schema.
      List<JsonObject> columns =
          Stream.of(version, spec)
              .flatMap(holder -> Json.objects(holder, "additionalPrinterColumns").stream())
              .toList();
      JsonElement schema =
          Json.at(
              version.has("schema") ? version.get("schema") : Json.at(spec, "validation"),
              "openAPIV3Schema",
              "properties",
              "status");
      try {
        contracts.put(
            GroupVersionKind.of(
                Json.text(spec, "group") + "/" + Json.text(version, "name"),
                Json.text(spec, "names", "kind")),
            new StatusContract(version, columns, schema, due));
      } catch (InvalidInputException unnamed) {
        // It defines no kind, so no object can need it.
      }
    }
    return contracts;
  }

  boolean isOnlyConfiguration() {
    return !due;
  }

  /** What the controller has still to write, such as "the condition Ready". */
  Optional<String> awaited(Observed it) {
    for (String type : conditions) {
      if (it.condition(type).filter(condition -> !condition.isStale(it.object())).isEmpty()) {
        return Optional.of("the condition " + type);
      }
    }
    if (conditions.isEmpty()
        && !fields.isEmpty()
        && fields.stream().allMatch(keys -> valueAt(it, keys).isEmpty())) {
      return Optional.of("status." + String.join(".", fields.get(0)));
    }
    boolean unwritten = !it.hasStatus() || Json.equal(it.status(), defaultStatus);
    return due && unwritten ? Optional.of("a status") : Optional.empty();
  }

  /** Whether a changed object's status could say which generation it is about, and does not. */
  boolean isUndated(Observed it) {
    return declaresGeneration
        && it.object().generation().orElse(1) > 1
        && it.text("observedGeneration").isEmpty()
        && it.conditions().stream().allMatch(condition -> condition.generation() == 0);
  }

  /** The values that the schema offers for "done", if this value is another of its enum. */
  List<String> goalsBeyond(List<String> keys, String value) {
    List<String> values = enums.getOrDefault(keys, List.of());
    StatusVocabulary tone = StatusVocabulary.of(value);
    if (!values.contains(value)) {
      return List.of();
    }
    // For a task, which can succeed, Running is not the end.
    Predicate<String> isGoal =
        value.equalsIgnoreCase("running")
            ? other -> other.matches("(?i)succeeded|success(ful)?|completed?")
            : other ->
                tone == StatusVocabulary.NEUTRAL
                    && StatusVocabulary.of(other) == StatusVocabulary.GOOD;
    return values.stream().filter(isGoal).toList();
  }

  static String valueAt(Observed it, List<String> keys) {
    return Json.text(it.status(), keys.toArray(String[]::new));
  }

  private static boolean isVerdict(String name) {
    return STATE_NAME.matcher(name).matches() || READY_NAME.matcher(name).matches();
  }

  private static List<String> deciding(List<String> printed) {
    List<String> good =
        printed.stream()
            .distinct()
            .filter(
                type ->
                    StatusVocabulary.of(type) == StatusVocabulary.GOOD
                        && !OPTIONAL.matcher(type).matches())
            .toList();
    return SUMMARIES.stream().filter(good::contains).findFirst().map(List::of).orElse(good);
  }

  /**
   * A phase is there to be written. Conditions alone are not: configuration kinds keep them for
   * complaints. Beside a value that a controller assigns, such as an ID, they are.
   */
  private static boolean expectsResults(@Nullable JsonElement schema) {
    if (!(Json.at(schema, "properties") instanceof JsonObject properties)) {
      return false;
    }
    return properties.entrySet().stream()
        .anyMatch(
            property ->
                property.getKey().matches("phase|state|health|ready|readyReplicas")
                    || (properties.has("conditions")
                        && !property
                            .getKey()
                            .matches("(?i).*(generation|message|reason|error|time).*")
                        && Json.text(property.getValue(), "type").matches("string|integer")));
  }

  /** The status that the server gives a new object. */
  private static JsonElement defaults(@Nullable JsonElement schema) {
    JsonObject status =
        Json.at(schema, "default") instanceof JsonObject given
            ? given.deepCopy()
            : new JsonObject();
    if (Json.at(schema, "properties") instanceof JsonObject properties) {
      properties
          .asMap()
          .forEach(
              (name, property) -> {
                JsonElement value = Json.at(property, "default");
                if (value != null && !status.has(name)) {
                  status.add(name, value);
                }
              });
    }
    return status;
  }

  @Nullable
  private static JsonElement property(@Nullable JsonElement schema, List<String> keys) {
    JsonElement at = schema;
    for (String key : keys) {
      at = Json.at(at, "properties", key);
    }
    return at;
  }
}
