package io.kubedyn.apply;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.PatchResult;
import io.kubedyn.core.rest.ResourceClient;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Applies one object. Everything in the library that applies goes through here. */
final class ObjectApplier {
  /** How the server refuses a field that the schema which it has loaded does not know. */
  private static final Pattern UNKNOWN_FIELD =
      Pattern.compile("field not declared in schema|unknown field");

  /** The server loads a changed CRD within moments, so a typo need not use up all the patience. */
  private static final Duration SCHEMA_DELAY = Duration.ofSeconds(3);

  private static final ResourceType NAMESPACES =
      ResourceType.clusterScoped(GroupVersionKind.of("v1", "Namespace"), "namespaces");

  private final ApplySettings settings;
  private final Map<String, Boolean> terminating = new ConcurrentHashMap<>();
  private final Patience patience;
  private final Map<String, Deadline> reloadingSchemas = new ConcurrentHashMap<>();

  ObjectApplier(ApplySettings settings, Consumer<String> waiting) {
    this.settings = settings;
    this.patience = new Patience(settings, waiting);
  }

  /**
   * Applies an object that has passed the {@link Preflight}.
   *
   * @throws KubeException if it fails
   */
  Change apply(KubeObject object) {
    Change change =
        patience.retry(() -> resolveAndApply(object), failure -> obstacle(object, failure));
    if (change.action() == Action.CONFIGURED && object.gvk().groupKind().equals(Bundle.CRD)) {
      reloadingSchemas.put(Bundle.definedKind(object), Deadline.after(SCHEMA_DELAY));
    }
    return change;
  }

  private Change resolveAndApply(KubeObject object) {
    ResourceType type = settings.cluster.mapper().resolve(object.gvk());
    try {
      return applyAs(type, object);
    } catch (KindNotServedException e) {
      // The mapping was stale. The mapper has been told, and will look again.
      throw new Obstacle(type.toString(), String.valueOf(e.getMessage()), e);
    }
  }

  private Change applyAs(ResourceType type, KubeObject object) {
    KubeObject desired = Desired.placed(object, type.isNamespaced(), settings.namespace);
    ResourceClient client =
        ResourceClient.of(settings.cluster.connection(), type)
            .beside(desired.ref())
            .fieldValidation(settings.validation);
    KubeObject before = client.liveStateOf(desired).orElse(null);
    if (before != null) {
      refuseIfBeingDeleted(desired, before);
      if (desired.namespace().filter(this::isTerminating).isPresent()) {
        throw new KubeException(
            desired + " is about to be deleted with its namespace, which is terminating");
      }
      if (!settings.alwaysSend
          && Comparison.isAsAsked(desired, before, settings.fieldManager, type)) {
        return Change.of(desired, Action.UNCHANGED).withObject(before);
      }
    }
    Patch patch = Patch.apply(desired, settings.fieldManager);
    PatchResult result =
        (settings.dryRun ? client.dryRun() : client)
            .patch(desired.name(), settings.force ? patch.force() : patch);
    KubeObject after = result.object();
    refuseIfBeingDeleted(desired, after);
    Action action;
    if (before == null || result.wasCreated() || !before.uid().equals(after.uid())) {
      action = Action.CREATED;
    } else {
      action =
          Comparison.changed(before, after, settings.fieldManager, type)
              ? Action.CONFIGURED
              : Action.UNCHANGED;
    }
    return Change.of(desired, action)
        .withObject(after)
        .withWarnings(result.warnings())
        .withGenerationRose(
            after.generation().orElse(0)
                    > (action == Action.CREATED || before == null
                        ? 0
                        : before.generation().orElse(0))
                && action != Action.UNCHANGED);
  }

  /** The server would accept the apply, and the object would vanish all the same. */
  private static void refuseIfBeingDeleted(KubeObject desired, KubeObject live) {
    if (live.isBeingDeleted()) {
      String holders =
          live.finalizers().isEmpty()
              ? ""
              : ", held by the finalizers " + String.join(", ", live.finalizers());
      throw new Obstacle(
          desired.ref().toString(),
          desired + " is being deleted" + holders + "; apply again once it is gone",
          null);
    }
  }

  /** Read once for each namespace. A user who may not read it goes without this check. */
  private boolean isTerminating(String namespace) {
    return terminating.computeIfAbsent(namespace, this::readIsTerminating);
  }

  private boolean readIsTerminating(String namespace) {
    try {
      return ResourceClient.of(settings.cluster.connection(), NAMESPACES)
          .metadataOnly()
          .get(namespace)
          .filter(KubeObject::isBeingDeleted)
          .isPresent();
    } catch (ForbiddenException | KindNotServedException e) {
      return false;
    }
  }

  private Optional<String> obstacle(KubeObject object, KubeException failure) {
    if (failure instanceof Obstacle obstacle) {
      return Optional.of(obstacle.name);
    }
    Deadline reloaded = reloadingSchemas.get(object.gvk().groupKind());
    if (reloaded != null
        && !reloaded.hasPassed()
        && UNKNOWN_FIELD.matcher(String.valueOf(failure.getMessage())).find()) {
      return Optional.of("schema of " + object.gvk().groupKind());
    }
    return Patience.commonObstacle(failure);
  }

  /** A failure that is worth another try. */
  private static final class Obstacle extends KubeException {
    final String name;

    Obstacle(String name, String message, @Nullable Throwable cause) {
      super(message, cause);
      this.name = name;
    }
  }
}
