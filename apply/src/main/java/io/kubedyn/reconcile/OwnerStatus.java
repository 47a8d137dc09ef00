package io.kubedyn.reconcile;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.retry.Races;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Writes a pass's result into its owner's status. */
final class OwnerStatus {
  private static final int COMPONENTS_IN_MESSAGE = 5;

  private OwnerStatus() {}

  static void write(
      ReconcileSettings settings, ReconcileResult result, UnaryOperator<KubeObject> own) {
    KubeObject owner = result.owner;
    ResourceClient client =
        settings.cluster.client(owner.ref()).fieldManager(settings.fieldManager);
    if (!client.type().subresources().contains("status")) {
      // Without it each write would raise the generation, and so call for another.
      throw new InvalidInputException(
          "cannot write the status of " + owner + ": its kind has no status subresource");
    }
    PassReads reads = new PassReads(settings, owner.ref());
    try {
      Races.retry(
          settings.cluster.connection(),
          () -> {
            Optional<KubeObject> live =
                settings.cache == null
                    ? client.subresource("status").get(owner.name())
                    : settings.cache.owner(owner.ref());
            return live.filter(
                    found -> found.uid().equals(owner.uid()) && !isNewerThan(result, found))
                .map(
                    found -> {
                      KubeObject next = updated(own.apply(found), result, Instant.now());
                      return next.equals(found)
                          ? found
                          : reads.writingOwner(
                              () -> Edits.write(client.subresource("status"), found, next));
                    });
          });
    } catch (NotFoundException gone) {
      // Nobody is left to tell.
    }
  }

  private static boolean isNewerThan(ReconcileResult result, KubeObject live) {
    long observed = live.integer("status.observedGeneration").orElse(0);
    return observed > result.owner.generation().orElse(0)
        && observed <= live.generation().orElse(0);
  }

  /** The generation is the one that was reconciled. */
  static KubeObject updated(KubeObject live, ReconcileResult result, Instant now) {
    long generation = result.owner.generation().orElse(0);
    boolean terminating = live.isBeingDeleted() || result.owner.isBeingDeleted();
    List<JsonObject> conditions =
        new ArrayList<>(StatusCondition.of(live).stream().map(StatusCondition::json).toList());
    JsonObject ready =
        conditions.stream()
            .filter(condition -> Json.text(condition, "type").equals("Ready"))
            .findFirst()
            .orElseGet(JsonObject::new);
    if (ready.isEmpty()) {
      conditions.add(ready);
    }
    String status = result.isReady() && !terminating ? "True" : "False";
    if (!Json.text(ready, "status").equals(status)) {
      ready.addProperty("lastTransitionTime", now.truncatedTo(ChronoUnit.SECONDS).toString());
    }
    boolean fault = result.components().stream().anyMatch(ComponentResult::isFault);
    ready.addProperty("type", "Ready");
    ready.addProperty("status", status);
    ready.addProperty(
        "reason",
        terminating
            ? "Terminating"
            : result.isReady()
                ? "ComponentsReady"
                : fault ? "ComponentFailed" : "ComponentsNotReady");
    ready.addProperty(
        "message",
        (terminating && result.components().stream().allMatch(ComponentResult::isReady)
                ? "it is being deleted"
                : message(result))
            + skipped(result));
    ready.addProperty("observedGeneration", generation);
    return live.with("status.conditions", conditions).with("status.observedGeneration", generation);
  }

  private static String skipped(ReconcileResult result) {
    List<String> skipped =
        result.components().stream()
            .filter(
                component ->
                    component.outcome() == ComponentResult.Outcome.SKIPPED && component.isReady())
            .map(component -> component.ref() + " (" + component.reason() + ")")
            .toList();
    return skipped.isEmpty()
        ? ""
        : "; skipped: "
            + skipped.stream().limit(COMPONENTS_IN_MESSAGE).collect(joining(", "))
            + (skipped.size() > COMPONENTS_IN_MESSAGE ? " and more" : "");
  }

  private static String message(ReconcileResult result) {
    List<ComponentResult> unready =
        result.components().stream()
            .filter(component -> !component.isReady())
            .sorted(Comparator.comparing(component -> !component.isFault()))
            .toList();
    if (unready.isEmpty()) {
      return "all components are ready";
    }
    int more = unready.size() - COMPONENTS_IN_MESSAGE;
    return unready.stream()
            .limit(COMPONENTS_IN_MESSAGE)
            .map(component -> component.ref() + ": " + component.reason())
            .collect(joining("; "))
        + (more > 0 ? "; and " + more + " more" : "");
  }
}
