package io.kubedyn.wait.readiness;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.wait.readiness.StatusColumn.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** What a custom resource's status says outside its conditions: phases, flags and counts. */
final class StatusFields {
  private static final List<String> PHASES = List.of("phase", "state", "status");
  private static final Pattern STATE_NAME =
      Pattern.compile("(phase|state|status|health)|.*(Phase|State|Status|Health)");
  private static final Pattern ERROR_NAME =
      Pattern.compile("errors?|errorMessage|failure(Message|Reason)");
  private static final Pattern NOT_THE_PRESENT =
      Pattern.compile("(?i)conditions|history|previous|desired|target");
  private static final Pattern FLAG_NAME = Pattern.compile("ready.*|isReady|available|healthy");
  private static final Pattern COUNT_NAME = Pattern.compile("(?i).*(ready|replicas).*");
  private static final Pattern GOAL_NAME =
      Pattern.compile("(?:expected|desired)(Instances|Machines|Members|Nodes|Pods|Replicas)");
  private static final Pattern READY_COUNT =
      Pattern.compile("ready(Instances|Members|Nodes|Pods|Replicas)?|numberReady");
  private static final Pattern FRACTION = Pattern.compile("(\\d{1,9})/(\\d{1,9})");

  /** A map directly under the status, or in a list there. */
  record Part(String name, JsonObject json) {}

  private record Field(String prefix, String name, String value) {
    List<String> keys() {
      return List.of((prefix + name).split("\\.", -1));
    }

    String describe() {
      return prefix + name + " is " + value;
    }
  }

  private final Observed it;
  private final List<Part> parts = new ArrayList<>();
  private final List<Field> phases;
  private final List<Field> printed;
  @Nullable private final StatusContract contract;

  StatusFields(Observed it, @Nullable StatusContract contract) {
    this.contract = contract;
    this.printed =
        columns(Role.PHASE, Role.HEALTH)
            .map(column -> new Field("", column.path(), column.value(it)))
            .filter(field -> !field.value().isEmpty())
            .toList();
    this.it = it;
    for (Map.Entry<String, JsonElement> member : it.status().entrySet()) {
      if (!NOT_THE_PRESENT.matcher(member.getKey()).find()) {
        List<JsonObject> maps =
            member.getValue() instanceof JsonObject map
                ? List.of(map)
                : Json.objects(member.getValue());
        maps.forEach(map -> parts.add(new Part(member.getKey(), map)));
      }
    }
    this.phases =
        Stream.concat(
                printed.stream(),
                Stream.concat(topFields(), fieldsOf(part -> part.name().matches("state|.*State")))
                    .filter(field -> PHASES.contains(field.name())))
            .distinct()
            .toList();
  }

  List<Part> parts() {
    return parts;
  }

  Optional<Assessment> failedPhase() {
    return phase(value -> StatusVocabulary.of(value) == StatusVocabulary.FAILED)
        .map(Assessment::failed);
  }

  Optional<Assessment> unreadyPhase() {
    return phase(StatusFields::isUnreadyPhase)
        .or(
            () ->
                printed.stream()
                    .filter(
                        field ->
                            field.value().equalsIgnoreCase("false")
                                || isShortFraction(field.value()))
                    .findFirst()
                    .map(this::explained))
        .or(() -> alarm("true", column -> true))
        .or(this::shortOfItsEnum)
        .or(
            () ->
                phase(
                        value ->
                            value.equalsIgnoreCase("running")
                                && contract != null
                                && contract.isOfTask())
                    .map(running -> running + ", and it has not ended"))
        .map(Assessment::inProgress);
  }

  /** A flag, a health or a count that says that the whole works. */
  Optional<Assessment> goodDetail() {
    return Stream.concat(printed.stream(), topFields())
        .filter(field -> isGood(field, printed.contains(field)))
        .findFirst()
        .map(field -> Assessment.current(explained(field)))
        .or(this::allReplicas)
        .or(
            () ->
                printedCount((ready, wanted) -> wanted > 0 && ready >= wanted)
                    .map(Assessment::current))
        .or(() -> alarm("false", StatusColumn::showsStatusIsDue).map(Assessment::current));
  }

  Optional<Assessment> shortOfPrintedCount() {
    return printedCount((ready, wanted) -> ready < wanted).map(Assessment::inProgress);
  }

  /** A printed field that does not confirm the good news of the others. */
  Optional<String> unconfirmed() {
    return columns(Role.PHASE, Role.HEALTH)
        .filter(
            column -> {
              String value = column.value(it);
              return column.role() == Role.HEALTH
                  ? !isGood(new Field("", "health", value), true)
                  : value.isEmpty();
            })
        .findFirst()
        .map(
            column ->
                column.path()
                    + " is "
                    + (column.value(it).isEmpty() ? "not written" : column.value(it)));
  }

  private Optional<String> printedCount(BiPredicate<Long, Long> test) {
    for (StatusColumn column : columns(Role.COUNT).toList()) {
      OptionalLong ready = column.count(it);
      OptionalLong wanted = column.wanted(it);
      if (ready.isPresent()
          && wanted.isPresent()
          && test.test(ready.getAsLong(), wanted.getAsLong())) {
        return Optional.of(
            column.path() + " is " + ready.getAsLong() + " of " + wanted.getAsLong());
      }
    }
    return Optional.empty();
  }

  private Optional<String> alarm(String value, Predicate<StatusColumn> test) {
    return columns(Role.ALARM)
        .filter(column -> test.test(column) && column.value(it).equalsIgnoreCase(value))
        .findFirst()
        .map(column -> explained(new Field("", column.path(), value)));
  }

  private Stream<StatusColumn> columns(Role... roles) {
    return contract == null ? Stream.empty() : contract.fields(roles).stream();
  }

  private Optional<Assessment> allReplicas() {
    long wanted = wantedReplicas();
    return Stream.of("ready", "available")
        .filter(word -> wanted > 0 && it.count(word + "Replicas") >= wanted)
        .findFirst()
        .map(word -> Assessment.current(wanted + " of " + wanted + " replicas are " + word));
  }

  private long wantedReplicas() {
    return it.object()
        .integer("spec.replicas")
        .orElse(it.count(it.has("desiredReplicas") ? "desiredReplicas" : "replicas"));
  }

  private Optional<String> shortOfItsEnum() {
    for (Field phase : phases) {
      List<String> goals =
          contract == null ? List.of() : contract.goalsBeyond(phase.keys(), phase.value());
      if (!goals.isEmpty()) {
        return Optional.of(explained(phase) + "; waiting for " + String.join(" or ", goals));
      }
    }
    return Optional.empty();
  }

  Optional<Assessment> goodPhase() {
    return phase(value -> StatusVocabulary.of(value) == StatusVocabulary.GOOD)
        .map(Assessment::current);
  }

  /** A good phase outweighs the parts, which may be optional or long past. */
  Optional<Assessment> unreadyDetail() {
    Stream<Field> ofParts = goodPhase().isPresent() ? Stream.empty() : fieldsOf(part -> true);
    return Stream.concat(topFields(), ofParts)
        .filter(StatusFields::isUnready)
        .findFirst()
        .map(field -> Assessment.inProgress(explained(field)))
        .or(this::missingReplicas)
        .or(this::missingCount)
        .or(this::noneReady)
        .or(this::error);
  }

  private Optional<Assessment> missingReplicas() {
    long wanted = wantedReplicas();
    return Stream.of("ready", "available", "updated")
        .filter(adjective -> it.has(adjective + "Replicas"))
        .flatMap(word -> it.shortOf(wanted, word + "Replicas", "replicas are " + word).stream())
        .findFirst()
        .or(
            () ->
                it.count("unavailableReplicas") > 0
                    ? Optional.of(
                        Assessment.inProgress(
                            "unavailableReplicas is " + it.count("unavailableReplicas")))
                    : Optional.empty());
  }

  /** Go leaves a count of zero out, so {@code expectedNodes} alone means that none is there. */
  private Optional<Assessment> missingCount() {
    for (String name : it.status().keySet()) {
      Matcher goal = GOAL_NAME.matcher(name);
      if (goal.matches() && it.has(name)) {
        long reached =
            it.status().keySet().stream()
                .filter(
                    other ->
                        other.matches("(?i).*(ready|available|healthy|current).*")
                            && !other.matches("(?i)un.*")
                            && it.has(other))
                .mapToLong(it::count)
                .max()
                .orElse(-1);
        if (Math.max(0, reached) < it.count(name)
            && (reached >= 0 || (goodPhase().isEmpty() && it.conditions().isEmpty()))) {
          return Optional.of(
              Assessment.inProgress(
                  Math.max(0, reached)
                      + " of "
                      + it.count(name)
                      + " "
                      + goal.group(1).toLowerCase(Locale.ROOT)
                      + " are ready"));
        }
      }
    }
    return Optional.empty();
  }

  /** Unless the spec asks for none. */
  private Optional<Assessment> noneReady() {
    boolean wantsNone =
        Stream.of("replicas", "instances", "size").anyMatch(total -> it.spec(total).equals("0"));
    return Stream.concat(
            columns(Role.COUNT)
                .filter(
                    column ->
                        column.wanted(it).isEmpty() && column.count(it).equals(OptionalLong.of(0)))
                .map(StatusColumn::path),
            it.status().keySet().stream()
                .filter(
                    name ->
                        READY_COUNT.matcher(name).matches() && it.has(name) && it.count(name) == 0))
        .filter(name -> !wantsNone)
        .findFirst()
        .map(name -> Assessment.inProgress(name + " is 0"));
  }

  private Optional<Assessment> error() {
    return it.status().keySet().stream()
        .filter(name -> ERROR_NAME.matcher(name).matches() && goodPhase().isEmpty())
        .flatMap(name -> messages(name).map(message -> Reasons.explained(name, "", message)))
        .findFirst()
        .map(Assessment::inProgress);
  }

  private Stream<String> messages(String name) {
    JsonElement value = it.status().get(name);
    return Stream.concat(
            Stream.of(Json.isString(value) ? Json.text(value) : Json.text(value, "message")),
            Json.strings(value).stream())
        .filter(message -> !message.isBlank());
  }

  private Optional<String> phase(Predicate<String> test) {
    return phases.stream().filter(f -> test.test(f.value())).findFirst().map(this::explained);
  }

  private String explained(Field field) {
    return Reasons.explained(field.describe(), it.text("reason"), it.text("message"));
  }

  private Stream<Field> topFields() {
    return fields("", it.status());
  }

  private Stream<Field> fieldsOf(Predicate<Part> test) {
    return parts.stream().filter(test).flatMap(part -> fields(part.name() + ".", part.json()));
  }

  private static Stream<Field> fields(String prefix, JsonObject holder) {
    return Json.stringMap(holder).entrySet().stream()
        .filter(member -> !NOT_THE_PRESENT.matcher(member.getKey()).find())
        .map(member -> new Field(prefix, member.getKey(), member.getValue()));
  }

  /** An unknown phase that starts with a word in -ing is taken for work under way. */
  private static boolean isUnreadyPhase(String value) {
    StatusVocabulary tone = StatusVocabulary.of(value);
    return tone.isBad()
        || (tone == StatusVocabulary.NEUTRAL
            && StatusVocabulary.words(value).stream()
                .limit(1)
                .anyMatch(w -> w.endsWith("ing") || w.equals("new")));
  }

  private static boolean isShortFraction(String value) {
    Matcher fraction = FRACTION.matcher(value);
    return fraction.matches()
        && Integer.parseInt(fraction.group(1)) < Integer.parseInt(fraction.group(2));
  }

  private static boolean isGood(Field field, boolean printed) {
    if (FRACTION.matcher(field.value()).matches()) {
      return (printed || COUNT_NAME.matcher(field.name()).matches())
          && !field.value().startsWith("0");
    }
    if (field.value().equalsIgnoreCase("true")) {
      return printed || FLAG_NAME.matcher(field.name()).matches();
    }
    return holdsState(field) && StatusVocabulary.of(field.value()) == StatusVocabulary.GOOD;
  }

  private static boolean holdsState(Field field) {
    return STATE_NAME.matcher(field.name()).matches()
        || (StatusVocabulary.words(field.name()).size() == 1
            && StatusVocabulary.of(field.name()) == StatusVocabulary.GOOD);
  }

  private static boolean isUnready(Field field) {
    if (COUNT_NAME.matcher(field.name()).matches() && isShortFraction(field.value())) {
      return true;
    }
    if (field.value().equalsIgnoreCase("false")) {
      return FLAG_NAME.matcher(field.name()).matches();
    }

    // Controllers leave Unknown in what they do not check.
    return holdsState(field)
        && StatusVocabulary.of(field.value()).isBad()
        && !field.value().equalsIgnoreCase("unknown");
  }
}
