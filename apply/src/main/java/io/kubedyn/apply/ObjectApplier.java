package io.kubedyn.apply;

import io.kubedyn.apply.internal.applyset.OtherSets;
import io.kubedyn.apply.internal.repair.RefusedNulls;
import io.kubedyn.apply.internal.repair.Replacement;
import io.kubedyn.apply.internal.write.LiveState;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.PatchResult;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.CreateOnly;
import io.kubedyn.internal.fields.IgnoredFields;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.normalize.ServerDefaults;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.retry.TransientFailure;
import io.kubedyn.internal.retry.TransientRetry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Applies one object. Everything in the library that applies goes through here. */
final class ObjectApplier {
  /**
   * What the apply of one object needs to know of the run that it is part of. The defaults are for
   * a lone object.
   */
  interface Run {
    /** All the objects that the run applies. */
    default List<ObjectRef> members() {
      return List.of();
    }

    /** The kinds that its set has ever held. */
    default Set<String> kindsOfTheSet() {
      return Set.of();
    }

    default Optional<KubeObject> crdOf(GroupVersionKind gvk) {
      return Optional.empty();
    }

    /** Hears of what is about to be applied over what, and returns the object to send. */
    default KubeObject afterRead(KubeObject desired, Optional<KubeObject> live) {
      return desired;
    }

    /** Runs before each attempt to write, and stops it by throwing. */
    default void beforeWrite() {}

    default void waiting(String why) {}

    default void warn(String warning) {}
  }

  /** How the server refuses a field that the schema which it has loaded does not know. */
  private static final Pattern UNKNOWN_FIELD =
      Pattern.compile("field not declared in schema|unknown field");

  /** The server loads a changed CRD within moments, so a typo need not use up all the patience. */
  private static final Duration SCHEMA_DELAY = Duration.ofSeconds(3);

  private final ApplySettings settings;
  private final TransientRetry retry;
  private final LiveState liveState;
  private final ChangeFactory changeFactory;
  private final Recreation recreation;
  private final OtherSets otherSets;
  private final SecretDigests digests;
  private final Run run;
  private final Map<GroupVersionKind, ServerDefaults> defaultsByKind = new ConcurrentHashMap<>();
  private final Map<String, Deadline> reloadingSchemas = new ConcurrentHashMap<>();

  /** The last state of each object that was deleted to be created anew. */
  private final Map<ObjectRef, KubeObject> replaced = new ConcurrentHashMap<>();

  /** An applier for the objects of one run. */
  ObjectApplier(ApplySettings settings, LiveState liveState, Run run) {
    this.run = run;
    this.digests = new SecretDigests(settings.cluster);
    this.recreation = new Recreation(settings, run);
    this.otherSets =
        new OtherSets(
            settings.cluster.connection(),
            settings.set == null ? settings.namespace : settings.set.namespace());
    this.settings = settings;
    this.liveState = liveState;
    this.retry = new TransientRetry(settings.cluster.connection(), settings.patience, run::waiting);
    this.changeFactory = new ChangeFactory(settings);
  }

  /**
   * Applies an object that has passed the {@link Preflight}.
   *
   * @throws KubeException if it fails
   */
  Change apply(KubeObject object) {
    Change change;
    try {
      change = retry.retry(() -> resolveAndApply(object), failure -> obstacle(object, failure));
    } catch (KubeException e) {
      if (replaced.containsKey(object.ref()) && !settings.dryRun) {
        run.warn(
            object.ref() + " was deleted to be recreated, and its replacement failed; apply again");
      }
      throw e;
    }
    if (change.action() == Action.CONFIGURED
        && object.gvk().groupKind().equals(Bundle.CRD)
        && !settings.dryRun) {
      reloadingSchemas.put(Bundle.definedKind(object), Deadline.after(SCHEMA_DELAY));
    }
    for (String warning : change.ownWarnings()) {
      run.warn(change.ref() + ": " + warning);
    }
    return replaced.containsKey(change.ref()) ? change.recreated() : change;
  }

  /** Gives objects a new allowance, since an obstacle has just been worked on. */
  void renewPatience() {
    retry.renew();
  }

  /** One try, on condition that the object is still as given. */
  Change applyOver(KubeObject object, Optional<KubeObject> live) {
    ResourceClient client =
        settings
            .cluster
            .client(object.ref())
            .fieldValidation(settings.validation)
            .fieldManager(settings.fieldManager);
    KubeObject desired = amended(object, live.orElse(null));
    return createOrUpdate(
        client,
        object,
        live.isEmpty()
            ? CreateOnly.unlessPresent(desired)
            : desired.with("metadata.resourceVersion", live.get().resourceVersion().orElse(null)),
        live.orElse(null));
  }

  private Change resolveAndApply(KubeObject object) {
    ResourceType type = settings.cluster.mapper().resolve(object.gvk());
    KubeObject placed = Desired.placed(object, type.isNamespaced(), settings.namespace);
    ResourceClient client =
        ResourceClient.of(settings.cluster.connection(), type)
            .beside(placed.ref())
            .beforeEachWrite(run::beforeWrite)
            .fieldValidation(settings.validation)
            .fieldManager(settings.fieldManager);
    try {
      return applyTo(settings.dryRun ? client.dryRun() : client, placed);
    } catch (KindNotServedException e) {
      // The mapping was stale. The mapper has been told, and will look again.
      throw new TransientFailure(type.toString(), String.valueOf(e.getMessage()), e);
    }
  }

  private Change applyTo(ResourceClient client, KubeObject object) {
    KubeObject live = liveState.of(object, client).orElse(null);
    KubeObject deleted = replaced.get(object.ref());
    KubeObject desired =
        deleted == null
            ? run.afterRead(amended(object, live), Optional.ofNullable(live))
            : live == null ? replacementOf(object, deleted) : amended(object, live);
    Change change = createOrUpdate(client, object, desired, live);
    return settings.dryRun && change.action() != Action.UNCHANGED
        ? change.withSecretDigest(digests.of(desired, live))
        : change;
  }

  private Change createOrUpdate(
      ResourceClient client, KubeObject object, KubeObject desired, @Nullable KubeObject live) {
    Optional<String> createOnly = settings.createOnlyAdvice(desired);
    boolean ifAbsent = settings.isOnlyCreatedIfAbsent(desired);
    if (live == null) {
      return changeFactory.created(
          desired,
          send(
              client,
              ifAbsent || createOnly.isPresent() ? CreateOnly.unlessPresent(desired) : desired));
    }
    if (ifAbsent) {
      return changeFactory.unchanged(desired, live);
    }
    settings.ownership.check(desired, live, settings.fieldManager);
    if (createOnly.isPresent()) {
      new CreateOnly(client, desired, settings.fieldManager)
          .firstDifference(live)
          .ifPresent(
              path -> {
                throw new InvalidInputException(
                    desired
                        + " may only be created, and the live one differs at "
                        + path
                        + "; "
                        + createOnly.get());
              });
      return changeFactory.unchanged(desired, live);
    }
    Optional<String> formerSet = otherSets.losing(desired, live, settings.fieldManager);
    if (formerSet.isPresent() && settings.refusesOtherSets) {
      throw new InvalidInputException(
          desired
              + " is a member of "
              + formerSet.get()
              + "; remove it from one of the two inputs");
    }
    Change change;
    try {
      change = update(client, desired, live);
    } catch (StatusException e) {
      if (replaced.containsKey(object.ref()) || !recreation.isCalledFor(e, desired)) {
        throw Recreation.withRemedy(e);
      }
      change = recreate(client, object, live, e);
    }
    formerSet.ifPresent(
        set ->
            run.warn(live.ref() + (settings.dryRun ? " would be" : " was") + " taken from " + set));
    return change;
  }

  private Change update(ResourceClient client, KubeObject desired, KubeObject live) {
    ServerDefaults defaults =
        defaultsByKind.computeIfAbsent(
            desired.gvk(), gvk -> ServerDefaults.of(gvk, run.crdOf(gvk)));
    return new ObjectUpdate(settings, client, object -> send(client, object), desired, live)
        .run(defaults);
  }

  private Change recreate(
      ResourceClient client, KubeObject object, KubeObject live, StatusException refusal) {
    KubeObject replacement = replacementOf(object, live);
    recreation.clearTheWay(client, replacement, live, refusal);
    replaced.put(object.ref(), live);
    return settings.dryRun
        ? changeFactory.foreseen(replacement, Action.CREATED, live)
        : applyTo(client, object);
  }

  private KubeObject replacementOf(KubeObject object, KubeObject old) {
    KubeObject fresh = amended(object, null);
    return IgnoredFields.carryOver(fresh, old, settings.leftFields(fresh));
  }

  private ChangeFactory.Written send(ResourceClient client, KubeObject object) {
    Patch patch = Patch.apply(object, settings.fieldManager);
    PatchResult result;
    try {
      result = client.patch(object.name(), settings.forces() ? patch.force() : patch);
    } catch (StatusException refusal) {
      KubeObject withoutNulls = RefusedNulls.without(object, refusal.status());
      if (withoutNulls.equals(object)) {
        throw refusal;
      }
      return send(client, withoutNulls);
    }
    LiveState.refuseIfBeingDeleted(object, result.object());
    return new ChangeFactory.Written(result.object(), result.wasCreated(), result.warnings());
  }

  private KubeObject amended(KubeObject object, @Nullable KubeObject live) {
    if (settings.amenders.isEmpty()) {
      return object;
    }
    KubeObject result = object;
    for (Amender amender : settings.amenders) {
      result = amender.amend(result, Optional.ofNullable(live));
    }
    if (!result.ref().equals(object.ref())) {
      throw new InvalidInputException("a hook turned " + object + " into " + result.ref());
    }
    KubeObject tidied = Desired.of(result, settings.allLabels(object));
    return object.origin().map(tidied::withOrigin).orElse(tidied);
  }

  private Optional<String> obstacle(KubeObject object, KubeException failure) {
    if (failure instanceof TransientFailure obstacle) {
      return Optional.of(obstacle.name);
    }
    if (replaced.containsKey(object.ref())
        && Replacement.isNotFreedYet(String.valueOf(failure.getMessage()))) {
      return Optional.of("what " + object.ref() + " held");
    }
    Deadline reloaded = reloadingSchemas.get(object.gvk().groupKind());
    if (reloaded != null
        && !reloaded.hasPassed()
        && UNKNOWN_FIELD.matcher(String.valueOf(failure.getMessage())).find()) {
      return Optional.of("schema of " + object.gvk().groupKind());
    }
    return TransientRetry.commonObstacle(failure);
  }
}
