package io.kubedyn.plan;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyEvent;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.Change;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.secret.SecretMask;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * The values that a run captured from Secrets. A phase may put one anywhere, and a diff, a server's
 * refusal or a function's exception would then repeat it, so they are struck from all that leaves.
 */
final class Secrets {
  static final String MASK = "REDACTED";

  /** Members of a report that no value reaches, and that a very short one must not garble. */
  private static final Set<String> FIXED_MEMBERS =
      Set.of("phase", "outcome", "action", "apiVersion", "kind");

  /** Members of a report below which the names are the user's. */
  private static final Set<String> FIELD_VALUES = Set.of("before", "after", "captured");

  private final SecretMask texts = new SecretMask(MASK, 1);

  /** The changes that wrote a secret, whose places tell what a later prune must not show. */
  private final List<Change> carriers = new ArrayList<>();

  /** Apart, so that the previous values which events reveal do not change the report. */
  @Nullable private Secrets forEvents;

  synchronized void add(JsonElement value) {
    texts.add(value);
    if (forEvents == null) {
      forEvents = new Secrets();
    }
    forEvents.texts.add(value);
  }

  /** The applier, with listeners that hear no value captured by the time of an event. */
  Applier guard(Applier applier) {
    return applier.filteringProgress(
        this::strikeFromEvent, waiter -> waiter.redacting(this::strikeFromValue));
  }

  private synchronized ApplyEvent strikeFromEvent(ApplyEvent event) {
    Secrets known = forEvents;
    if (known == null) {
      return event;
    }
    event
        .change()
        .ifPresent(
            change ->
                previousValues(change).forEach(value -> known.texts.add(new JsonPrimitive(value))));
    return event.redacted(known::strike, known::isHeldBy);
  }

  private synchronized JsonElement strikeFromValue(JsonElement value) {
    return forEvents == null ? value : forEvents.strike(value, true);
  }

  private List<String> previousValues(Change change) {
    List<Change> changes = new ArrayList<>(change.action() == Action.PRUNED ? carriers : List.of());
    changes.add(change);
    if (change.fields().stream().flatMap(field -> field.after().stream()).anyMatch(this::isIn)) {
      carriers.add(change);
    }
    return PreviousValues.in(changes, texts::isIn);
  }

  private boolean isHeldBy(Change change) {
    return change.object().filter(object -> isIn(object.toJsonTree())).isPresent()
        || change.failure().filter(this::tells).isPresent();
  }

  private boolean isIn(JsonElement value) {
    return !strike(value, true).equals(value);
  }

  synchronized PlanReport strikeFrom(PlanReport report) {
    if (texts.isEmpty()) {
      return report;
    }
    List<Change> changes =
        Stream.concat(
                report.phases().stream().flatMap(phase -> phase.changes().stream()),
                report.pruned().values().stream().flatMap(prune -> prune.changes().stream()))
            .toList();
    PreviousValues.in(changes, texts::isIn).forEach(value -> texts.add(new JsonPrimitive(value)));
    JsonElement json = PlanJson.write(report);
    JsonElement struck = strike(json);
    return struck.equals(json) ? report : PlanJson.read(struck);
  }

  /** The failure itself if it tells no secret, and otherwise a stand-in with its stack trace. */
  synchronized Throwable strikeFrom(RuntimeException failure) {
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
    return messages.stream().anyMatch(texts::isIn);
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
    return texts.apply(text);
  }
}
