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
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Writes a pass's result into its owner's status. */
final class OwnerStatus {
  private static final int COMPONENTS_IN_MESSAGE = 5;

  private static final String NOT_READY = "ComponentsNotReady";
  private static final Set<String> REASONS =
      Set.of("ComponentsReady", NOT_READY, "ComponentFailed", "Terminating");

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
                      KubeObject next = updated(found, own, result, Instant.now());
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

  /** The user's function goes first. If it says that the owner is not ready, that stands. */
  static KubeObject updated(
      KubeObject found, UnaryOperator<KubeObject> own, ReconcileResult result, Instant now) {
    Optional<StatusCondition> stored = ready(found);
    // Without this, a verdict that the function has ceased to give would look like a new one.
    KubeObject given =
        stored.filter(ready -> !REASONS.contains(ready.reason())).isPresent()
            ? withReady(found, computed(result, found))
            : found;
    KubeObject changed = own.apply(given);
    JsonObject ready =
        ready(changed)
            .filter(theirs -> !theirs.isTrue() && !Optional.of(theirs).equals(ready(given)))
            .map(StatusCondition::json)
            .orElseGet(() -> computed(result, found));
    long generation = result.owner.generation().orElse(0);
    ready.addProperty("observedGeneration", generation);
    // The function may have changed the stored condition, which the time goes by.
    return withReady(changed, ready(found.withCondition(ready, now)).orElseThrow().json())
        .with("status.observedGeneration", generation);
  }

  /**
   * Whether a result says no more than that the owner is still on its way, as its status, or the
   * lack of one, does already.
   */
  static boolean isOnlyProgress(ReconcileResult result) {
    return Json.text(computed(result, result.owner), "reason").equals(NOT_READY)
        && ready(result.owner)
            .map(ready -> ready.reason().equals(NOT_READY) && !ready.isStale(result.owner))
            .orElse(true);
  }

  private static Optional<StatusCondition> ready(KubeObject owner) {
    return StatusCondition.of(owner).stream()
        .filter(condition -> condition.type().equals("Ready"))
        .reduce((earlier, later) -> later);
  }

  private static KubeObject withReady(KubeObject owner, JsonObject ready) {
    return owner.with(
        "status.conditions",
        Stream.concat(
                StatusCondition.of(owner).stream()
                    .map(condition -> condition.type().equals("Ready") ? ready : condition.json()),
                Stream.of(ready))
            .distinct()
            .toList());
  }

  private static JsonObject computed(ReconcileResult result, KubeObject live) {
    boolean terminating = live.isBeingDeleted() || result.owner.isBeingDeleted();
    JsonObject ready = new JsonObject();
    String status = result.isReady() && !terminating ? "True" : "False";
    boolean fault = result.components().stream().anyMatch(ComponentResult::isFault);
    ready.addProperty("type", "Ready");
    ready.addProperty("status", status);
    ready.addProperty(
        "reason",
        terminating
            ? "Terminating"
            : result.isReady() ? "ComponentsReady" : fault ? "ComponentFailed" : NOT_READY);
    ready.addProperty(
        "message",
        (terminating && result.components().stream().allMatch(ComponentResult::isReady)
                ? "it is being deleted"
                : message(result))
            + skipped(result));
    return ready;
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
