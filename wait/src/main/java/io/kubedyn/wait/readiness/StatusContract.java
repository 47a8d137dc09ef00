package io.kubedyn.wait.readiness;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.Endings;
import io.kubedyn.wait.readiness.StatusColumn.Role;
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
 * status subresource is none, as generators add it to every kind, but its absence is.
 *
 * @hidden
 */
@Internal
public final class StatusContract {
  private static final Pattern CONDITION_COLUMN =
      Pattern.compile(
          "\\.status((?:\\.\\w+){0,5}\\.conditions)\\[\\?\\(\\s*@?\\.type\\s*==\\s*\\\\?[\"']([^\"'\\\\]+)\\\\?[\"']\\s*\\)\\]\\.\\w+");
  private static final Pattern FIELD_COLUMN = Pattern.compile("\\.status((?:\\.\\w+){1,6})");

  /** The best first. Where one is printed, the other conditions are details. */
  private static final List<String> SUMMARIES =
      List.of("Ready", "Available", "Healthy", "Succeeded");

  /** Good words for states that a sound object may be out of, as when nothing uses it. */
  private static final Pattern OPTIONAL = Pattern.compile("(?i)active|.*(attached|released)");

  /** Good words for steps on the way, if an enum offers more. */
  private static final Pattern EARLY =
      Pattern.compile(
          "(?i)accepted|admitted|approved|bootstrapped|created|initialized|provisioned|registered|scheduled|started|validated");

  /** The conditions that must be true. */
  final List<String> conditions;

  /** The printed fields that have a say. */
  private final List<StatusColumn> fields;

  private final boolean due;

  @Nullable private final JsonElement schema;
  private final boolean declaresGeneration;

  /** Whether it has a status subresource, and does not say what that holds. */
  final boolean isOpen;

  private StatusContract(
      JsonElement version,
      List<JsonObject> columns,
      @Nullable JsonElement schema,
      boolean dueElsewhere) {
    List<String> printed = new ArrayList<>();
    List<String> printedAsReady = new ArrayList<>();
    List<StatusColumn> verdicts = new ArrayList<>();
    boolean reports = Json.at(version, "subresources", "scale") != null;
    for (JsonObject column : columns) {
      String path = Json.text(column, "jsonPath") + Json.text(column, "JSONPath");
      String title = Json.text(column, "name");
      Matcher condition = CONDITION_COLUMN.matcher(path);
      Matcher field = FIELD_COLUMN.matcher(path);
      if (field.matches()) {
        StatusColumn.of(title, Json.text(column, "type"), keys(field)).ifPresent(verdicts::add);
        continue;
      }
      // Such as the last condition, whatever its type.
      reports |= StatusColumn.isVerdict(title) && path.startsWith(".status.");
      if (condition.matches()) {
        String type = condition.group(2);
        boolean asReady = StatusColumn.isHealth(title) && !StatusVocabulary.of(type).isBad();
        if (keys(condition).size() == 1) {
          printed.add(type);
          if (asReady && !SUMMARIES.contains(type)) {
            printedAsReady.add(type);
          }
        } else if (asReady) {
          verdicts.add(new StatusColumn(title, keys(condition), type, Role.HEALTH));
        }
      }
    }
    this.conditions = deciding(printed, printedAsReady);
    this.fields =
        verdicts.stream().filter(field -> conditions.isEmpty() || field.isAboutTheWhole()).toList();
    this.schema = schema;
    this.isOpen =
        Json.at(version, "subresources", "status") != null
            && Json.isEmpty(Json.at(schema, "properties"));
    this.declaresGeneration = Json.at(schema, "properties", "observedGeneration") != null;
    this.due =
        dueElsewhere
            || reports
            || !conditions.isEmpty()
            || verdicts.stream().anyMatch(StatusColumn::showsStatusIsDue)
            || Json.at(schema, "default", "observedGeneration") != null
            || Json.at(schema, "properties", "observedGeneration", "default") != null
            || (mayReport(version, columns) && expectsResults(schema));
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
    JsonElement spec = Json.at(crd.view(), "spec");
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
    if (conditions.isEmpty()) {
      List<StatusColumn> states = fields(Role.PHASE, Role.HEALTH);
      boolean none = states.stream().allMatch(field -> field.value(it).isEmpty());
      for (StatusColumn field : states) {
        if (none || (field.role() == Role.HEALTH && field.value(it).isEmpty())) {
          return Optional.of("status." + field.path());
        }
      }
    }
    return due && isUnwritten(it) ? Optional.of("a status") : Optional.empty();
  }

  List<StatusColumn> fields(Role... roles) {
    return fields.stream().filter(field -> List.of(roles).contains(field.role())).toList();
  }

  /** Whether the status holds nothing but what the server gives every new object. */
  boolean isUnwritten(Observed it) {
    return !it.hasStatus() || isDefault(it.status(), schema, null);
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
    List<String> values = Json.strings(property(schema, keys), "enum");
    StatusVocabulary tone = StatusVocabulary.of(value);
    if (!values.contains(value)) {
      return List.of();
    }
    // For a task, which can succeed, Running is not the end.
    Predicate<String> isGoal =
        value.equalsIgnoreCase("running")
            ? other -> other.matches("(?i)succeeded|success(ful)?|completed?")
            : other ->
                StatusVocabulary.of(other) == StatusVocabulary.GOOD
                    && (tone == StatusVocabulary.NEUTRAL
                        || (EARLY.matcher(value).matches() && !EARLY.matcher(other).matches()));
    return values.stream().filter(isGoal).toList();
  }

  /** Whether the status has room for the time at which a task ended. */
  boolean isOfTask() {
    return Json.at(schema, "properties") instanceof JsonObject properties
        && properties.keySet().stream().anyMatch(Endings::isEndTime);
  }

  private static boolean mayReport(JsonElement version, List<JsonObject> columns) {
    return Json.at(version, "subresources", "status") != null
        || columns.stream()
            .anyMatch(
                column ->
                    (Json.text(column, "jsonPath") + Json.text(column, "JSONPath"))
                        .startsWith(".status."));
  }

  private static List<String> keys(Matcher path) {
    return List.of(path.group(1).substring(1).split("\\.", -1));
  }

  private static List<String> deciding(List<String> printed, List<String> printedAsReady) {
    if (printed.contains("Ready")) {
      return List.of("Ready");
    }
    List<String> good =
        printed.stream()
            .distinct()
            .filter(
                type ->
                    StatusVocabulary.of(type) == StatusVocabulary.GOOD
                        && !OPTIONAL.matcher(type).matches())
            .toList();
    List<String> best =
        SUMMARIES.stream().filter(good::contains).findFirst().map(List::of).orElse(good);
    return Stream.concat(printedAsReady.stream(), best.stream()).distinct().toList();
  }

  /**
   * A phase is there to be written. Conditions alone are not: configuration kinds keep them for
   * complaints. Beside a value that a controller assigns, such as an ID, they are. So they are
   * beside {@code observedGeneration}, unless the status is a place for validation messages, as in
   * Istio.
   */
  private static boolean expectsResults(@Nullable JsonElement schema) {
    if (!(Json.at(schema, "properties") instanceof JsonObject properties)) {
      return false;
    }
    if (properties.has("conditions")
        && properties.has("observedGeneration")
        && properties.keySet().stream().noneMatch(name -> name.startsWith("validation"))) {
      return true;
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

  /** {@code inherited} is what the default of an enclosing field gives this one. */
  private static boolean isDefault(
      JsonElement value, @Nullable JsonElement schema, @Nullable JsonElement inherited) {
    JsonElement given = inherited != null ? inherited : Json.at(schema, "default");
    if (value instanceof JsonObject map) {
      return map.entrySet().stream()
          .allMatch(
              member ->
                  isDefault(
                      member.getValue(),
                      Json.at(schema, "properties", member.getKey()),
                      Json.at(given, member.getKey())));
    }
    return Json.equal(value, given) || (!value.isJsonPrimitive() && Json.isEmpty(value));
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
