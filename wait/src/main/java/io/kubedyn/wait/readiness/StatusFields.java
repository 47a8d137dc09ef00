package io.kubedyn.wait.readiness;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a custom resource's status says outside its conditions: phases, flags and counts. */
final class StatusFields {
  private static final List<String> PHASES = List.of("phase", "state", "status");
  private static final Pattern STATE_NAME =
      Pattern.compile("(phase|state|status|health)|.*(Phase|State|Status|Health)");
  private static final Pattern ERROR_NAME =
      Pattern.compile("errors?|errorMessage|failure(Message|Reason)");
  private static final Pattern NOT_THE_PRESENT =
      Pattern.compile("(?i)conditions|history|previous|desired|target");
  private static final Pattern FRACTION = Pattern.compile("(\\d{1,9})/(\\d{1,9})");

  /** A map directly under the status, or in a list there. */
  record Part(String name, JsonObject json) {}

  private record Field(String prefix, String name, String value) {
    String describe() {
      return prefix + name + " is " + value;
    }
  }

  private final Observed it;
  private final List<Part> parts = new ArrayList<>();
  private final List<Field> phases;

  StatusFields(Observed it) {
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
        Stream.concat(topFields(), fieldsOf(part -> part.name().matches("state|.*State")))
            .filter(field -> PHASES.contains(field.name()))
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
    return phase(StatusFields::isUnreadyPhase).map(Assessment::inProgress);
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
        .or(this::error);
  }

  private Optional<Assessment> missingReplicas() {
    long wanted =
        it.object()
            .integer("spec.replicas")
            .orElse(it.count(it.has("desiredReplicas") ? "desiredReplicas" : "replicas"));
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

  private static boolean isUnready(Field field) {
    Matcher fraction = FRACTION.matcher(field.value());
    if (fraction.matches() && field.name().matches("(?i).*(ready|replicas).*")) {
      return Integer.parseInt(fraction.group(1)) < Integer.parseInt(fraction.group(2));
    }
    if (field.value().equalsIgnoreCase("false")) {
      return field.name().matches("ready.*|isReady|available|healthy");
    }
    boolean holdsState =
        STATE_NAME.matcher(field.name()).matches()
            || (StatusVocabulary.words(field.name()).size() == 1
                && StatusVocabulary.of(field.name()) == StatusVocabulary.GOOD);
    // Controllers leave Unknown in what they do not check.
    return holdsState
        && StatusVocabulary.of(field.value()).isBad()
        && !field.value().equalsIgnoreCase("unknown");
  }
}
