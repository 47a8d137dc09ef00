package io.kubedyn.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The values that a run captured from Secrets. A phase may put one anywhere, and a diff, a server's
 * refusal or a function's exception would then repeat it, so they are struck from all that leaves.
 */
final class Secrets {
  static final String MASK = "REDACTED";

  /** A diff shows a long value line by line. Shorter lines, such as a brace, tell nothing. */
  private static final int SHORTEST_TELLING_LINE = 8;

  /** Members of a report that no value reaches, and that a very short one must not garble. */
  private static final Set<String> FIXED_MEMBERS =
      Set.of("phase", "outcome", "action", "apiVersion", "kind");

  /** Members of a report below which the names are the user's. */
  private static final Set<String> FIELD_VALUES = Set.of("before", "after", "captured");

  /** The longest first, so that a value goes whole before any part of it. */
  private final Set<String> texts =
      new TreeSet<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(String::compareTo));

  /** Remembers a value, and what it says if it is base64 or JSON that holds such values. */
  void add(JsonElement value) {
    if (value instanceof JsonObject object) {
      object.asMap().values().forEach(this::add);
    } else if (value instanceof JsonArray array) {
      array.forEach(this::add);
    } else if (value instanceof JsonPrimitive primitive) {
      addText(primitive.getAsString());
      decoded(primitive.getAsString()).ifPresent(this::addText);
    }
  }

  PlanReport strikeFrom(PlanReport report) {
    if (texts.isEmpty()) {
      return report;
    }
    JsonElement json = PlanJson.write(report);
    JsonElement struck = strike(json);
    return struck.equals(json) ? report : PlanJson.read(struck);
  }

  /** The failure itself if it tells no secret, and otherwise a stand-in with its stack trace. */
  Throwable strikeFrom(RuntimeException failure) {
    if (texts.isEmpty() || !tells(failure)) {
      return failure;
    }
    KubeException standIn = new KubeException(strike(failure.toString()));
    standIn.setStackTrace(failure.getStackTrace());
    return standIn;
  }

  private boolean tells(RuntimeException failure) {
    List<String> messages = new ArrayList<>();
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Throwable> open = new ArrayDeque<>(List.of(failure));
    while (!open.isEmpty()) {
      Throwable next = open.pop();
      if (seen.add(next)) {
        messages.add(next.toString());
        Optional.ofNullable(next.getCause()).ifPresent(open::add);
        open.addAll(List.of(next.getSuppressed()));
      }
    }
    if (failure instanceof ApplyException apply) {
      JsonElement json = Json.parse(apply.report().toJson());
      if (!strike(json).equals(json)) {
        return true;
      }
    }
    return messages.stream().anyMatch(message -> texts.stream().anyMatch(message::contains));
  }

  private JsonElement strike(JsonElement json) {
    return strike(json, false);
  }

  private JsonElement strike(JsonElement json, boolean inField) {
    if (json instanceof JsonObject object) {
      JsonObject copy = new JsonObject();
      object
          .asMap()
          .forEach(
              (name, value) ->
                  copy.add(
                      inField ? strike(name) : name,
                      inField ? strike(value, true) : strikeMember(name, value)));
      return copy;
    }
    if (json instanceof JsonArray array) {
      JsonArray copy = new JsonArray();
      array.forEach(element -> copy.add(strike(element, inField)));
      return copy;
    }
    return Json.isString(json) ? new JsonPrimitive(strike(json.getAsString())) : json;
  }

  private JsonElement strikeMember(String name, JsonElement value) {
    JsonElement struck =
        FIXED_MEMBERS.contains(name) ? value : strike(value, FIELD_VALUES.contains(name));
    // A path with a part struck out may no longer be one.
    return name.equals("path") && !struck.equals(value) ? new JsonPrimitive(MASK) : struck;
  }

  private String strike(String text) {
    return text.equals(MASK)
        ? text
        : text.replaceAll(texts.stream().map(Pattern::quote).collect(joining("|")), MASK);
  }

  private void addText(String text) {
    if (!text.isBlank()) {
      String quoted = Json.write(new JsonPrimitive(text.strip()));
      texts.add(text.strip());
      texts.add(quoted.substring(1, quoted.length() - 1));
      text.lines()
          .map(String::strip)
          .filter(line -> line.length() >= SHORTEST_TELLING_LINE)
          .forEach(texts::add);
    }
  }

  private static Optional<String> decoded(String base64) {
    try {
      return Optional.of(new String(Base64.getDecoder().decode(base64), UTF_8));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
