package io.kubedyn.wait.readiness;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A printer column that shows a field of the status, and what that field says of readiness.
 *
 * @param keys the path under the status
 * @param condition the type, if the path leads to a list of conditions; else empty
 */
record StatusColumn(String title, List<String> keys, String condition, Role role) {
  enum Role {
    /** A phase or a state. */
    PHASE,
    /** A health or a ready flag, which must be written whatever the phase says. */
    HEALTH,
    /** A flag that must not be true, such as {@code unavailable}. */
    ALARM,
    /** How many are ready. */
    COUNT,
    /** Shows that a status is due, but is about something else, such as the last backup. */
    DETAIL
  }

  private static final Pattern STATE_NAME = Pattern.compile("(?i).*(phase|state|status|health)");
  private static final Pattern READY_NAME =
      Pattern.compile(
          "(?i)(is)?(ready|available|healthy).*|.*(ready|available|healthy)(replicas|nodes|instances|pods)?");
  private static final Pattern HEALTH_NAME =
      Pattern.compile("(?i)(is)?(ready( ?to ?use)?|available|healthy?)( ?stat(e|us))?");
  private static final Pattern WHOLE_NAME = Pattern.compile("(?i)phase|state|status");
  private static final Pattern ASIDE =
      Pattern.compile("(?i)(last|previous).*|(update|upgrade)s?available");

  /** Empty if the column is no verdict. */
  static Optional<StatusColumn> of(String title, String type, List<String> keys) {
    String name = keys.get(keys.size() - 1);
    boolean whole = WHOLE_NAME.matcher(title).matches() || isHealth(title);
    boolean verdict = isVerdict(title) || isVerdict(name);
    boolean flag = type.equals("boolean");
    boolean negative = StatusVocabulary.of(name).isBad();
    boolean count = type.equals("integer") || name.matches("(?i).*replicas");
    if (!(verdict || (flag && negative))
        || name.matches("(?i).*(message|reason|time|timestamp|version)|(pause|suspend).*")) {
      return Optional.empty();
    }
    Role role;
    if (!whole && ASIDE.matcher(keys.get(0)).matches()) {
      role = Role.DETAIL;
    } else if (count) {
      role =
          !negative && (isHealth(title) || READY_NAME.matcher(name).matches())
              ? Role.COUNT
              : Role.DETAIL;
    } else if (negative && (flag || READY_NAME.matcher(name).matches())) {
      role = Role.ALARM;
    } else if (isHealth(title) || isHealth(keys.get(0))) {
      role = Role.HEALTH;
    } else {
      role =
          flag && !whole && StatusVocabulary.of(name) != StatusVocabulary.GOOD
              ? Role.DETAIL
              : Role.PHASE;
    }
    return Optional.of(new StatusColumn(title, keys, "", role));
  }

  static boolean isVerdict(String name) {
    return STATE_NAME.matcher(name).matches() || READY_NAME.matcher(name).matches();
  }

  static boolean isHealth(String name) {
    return HEALTH_NAME.matcher(name).matches();
  }

  /** A column such as {@code Degraded} is there for complaints, and may never be written. */
  boolean showsStatusIsDue() {
    return role != Role.ALARM || isVerdict(title) || isVerdict(name());
  }

  /** Whether it still counts where a condition decides. */
  boolean isAboutTheWhole() {
    return role == Role.HEALTH
        || role == Role.ALARM
        || (role == Role.PHASE
            && (WHOLE_NAME.matcher(title).matches() || WHOLE_NAME.matcher(path()).matches()));
  }

  String name() {
    return keys.get(keys.size() - 1);
  }

  String path() {
    return String.join(".", keys) + (condition.isEmpty() ? "" : "[" + condition + "]");
  }

  String value(Observed it) {
    JsonElement value = Json.at(it.status(), keys.toArray(String[]::new));
    return condition.isEmpty()
        ? Json.text(value)
        : StatusCondition.parse(value).stream()
            .filter(c -> c.type().equals(condition) && !c.isStale(it.object()))
            .map(StatusCondition::status)
            .findFirst()
            .orElse("");
  }

  /** Go leaves a count of zero out. Empty if the value is no number, such as {@code 1/3}. */
  OptionalLong count(Observed it) {
    return value(it).isEmpty()
        ? OptionalLong.of(0)
        : Json.integer(it.status(), keys.toArray(String[]::new));
  }

  /** What this count should reach, by the spec or else by a total beside it. */
  OptionalLong wanted(Observed it) {
    String noun = name().replaceAll("(?i)ready|available|healthy|current|number|count", "");
    List<String> totals = new ArrayList<>(List.of(noun));
    if (noun.matches("(?i)|replicas|instances|members|nodes|pods")) {
      totals.addAll(List.of("replicas", "instances", "size"));
    }
    // A count in a part of the status may be of that part alone.
    JsonElement spec =
        keys.size() == 1 || isHealth(title) ? it.object().get("spec").orElse(null) : null;
    JsonElement beside =
        Json.at(it.status(), keys.subList(0, keys.size() - 1).toArray(String[]::new));
    return Stream.of(spec, beside)
        .filter(JsonObject.class::isInstance)
        .flatMap(
            holder ->
                totals.stream()
                    .flatMap(
                        total ->
                            holder.getAsJsonObject().entrySet().stream()
                                .filter(member -> member.getKey().equalsIgnoreCase(total))))
        .flatMapToLong(member -> Json.integer(member.getValue()).stream())
        .findFirst();
  }
}
