package io.kubedyn.apply.internal.write;

import io.kubedyn.apply.internal.applyset.OtherSets;
import io.kubedyn.apply.internal.repair.RefusedNulls;
import io.kubedyn.apply.internal.repair.Replacement;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.PatchResult;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.CreateOnly;
import io.kubedyn.internal.fields.IgnoredFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.normalize.ServerDefaults;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.retry.TransientFailure;
import io.kubedyn.internal.retry.TransientRetry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** Applies one object. Everything in the library that applies goes through here. */
public final class ObjectApplier {

  /** The server loads a changed CRD within moments, so a typo need not use up all the patience. */
  private static final Duration SCHEMA_DELAY = Duration.ofSeconds(3);

  private final WriteContext context;
  private final Cluster cluster;
  private final WriteRules rules;
  private final UnaryOperator<KubeObject> marks;
  private final Precondition precondition;
  private final TransientRetry retry;
  private final LiveState liveState;
  private final Entries entries;
  private final Recreation recreation;
  private final OtherSets otherSets;

  private final Map<GroupVersionKind, ServerDefaults> defaultsByKind = new ConcurrentHashMap<>();
  private final Map<String, Deadline> reloadingSchemas = new ConcurrentHashMap<>();

  /** The last state of each object that was deleted to be created anew. */
  private final Map<ObjectRef, KubeObject> replaced = new ConcurrentHashMap<>();

  /**
   * An applier for the objects of one call.
   *
   * @param marks gives an object the marks of a member, which an amender may have dropped
   */
  public ObjectApplier(
      WriteContext context,
      WriteRules rules,
      UnaryOperator<KubeObject> marks,
      Precondition precondition) {
    this.context = context;
    this.cluster = context.cluster();
    this.rules = rules;
    this.marks = marks;
    this.precondition = precondition;
    this.recreation = new Recreation(context, rules);
    this.otherSets =
        new OtherSets(
            cluster.connection(),
            context.inventory().location().flatMap(ObjectRef::namespace).orElse(rules.namespace()));
    this.liveState = new LiveState(cluster, rules.namespace(), context.listLife());
    this.retry = new TransientRetry(cluster.connection(), rules.patience(), context.waiting());
    this.entries = new Entries(cluster, context.isDryRun(), rules);
  }

  /** For objects that are no bundle's members. */
  public ObjectApplier(WriteContext context, WriteRules rules) {
    this(context, rules, UnaryOperator.identity(), Precondition.NONE);
  }

  /** Says which objects come next, so that one list can read many of them. */
  public void expect(List<KubeObject> objects) {
    liveState.expect(objects);
  }

  /**
   * Applies an object that has passed the check of the input.
   *
   * @throws KubeException if it fails
   */
  public Entry apply(KubeObject object) {
    Entry entry;
    try {
      entry = retry.retry(() -> resolveAndApply(object), failure -> obstacle(object, failure));
    } catch (KubeException e) {
      if (replaced.containsKey(object.ref()) && !context.isDryRun()) {
        context
            .journal()
            .warn(
                object.ref()
                    + " was deleted to be recreated, and its replacement failed; apply again");
      }
      throw e;
    }
    if (entry.outcome() == Outcome.CONFIGURED
        && object.gvk().groupKind().equals(Bundle.CRD)
        && !context.isDryRun()) {
      reloadingSchemas.put(Bundle.definedKind(object), Deadline.after(SCHEMA_DELAY));
    }

    return entry.with(Entry.Flag.RECREATED, replaced.containsKey(entry.ref()));
  }

  /** Gives objects a new allowance, since an obstacle has just been worked on. */
  public void renewPatience() {
    retry.renew();
  }

  /** One try, on condition that the object is still as given. */
  public Entry applyOver(KubeObject object, Optional<KubeObject> live) {
    ResourceClient client =
        cluster
            .client(object.ref())
            .fieldValidation(rules.validation())
            .fieldManager(rules.fieldManager());
    return createOrUpdate(
        client,
        object,
        Precondition.onlyOver(amended(object, live.orElse(null)), live),
        live.orElse(null));
  }

  private Entry resolveAndApply(KubeObject object) {
    ResourceType type = cluster.mapper().resolve(object.gvk());
    KubeObject placed = Desired.placed(object, type.isNamespaced(), rules.namespace());
    ResourceClient client =
        ResourceClient.of(cluster.connection(), type)
            .beside(placed.ref())
            .beforeEachWrite(context.inventory()::beforeWrite)
            .fieldValidation(rules.validation())
            .fieldManager(rules.fieldManager());
    try {
      return applyTo(context.isDryRun() ? client.dryRun() : client, placed);
    } catch (KindNotServedException e) {
      // The mapping was stale. The mapper has been told, and will look again.
      throw new TransientFailure(type.toString(), String.valueOf(e.getMessage()), e);
    }
  }

  private Entry applyTo(ResourceClient client, KubeObject object) {
    KubeObject live = liveState.of(object, client).orElse(null);
    KubeObject deleted = replaced.get(object.ref());
    KubeObject desired =
        deleted == null
            ? precondition.check(amended(object, live), Optional.ofNullable(live))
            : live == null ? replacementOf(object, deleted) : amended(object, live);
    Entry entry = createOrUpdate(client, object, desired, live);
    return context.isDryRun() && entry.outcome() != Outcome.UNCHANGED
        ? entries.withDigest(entry, desired, live)
        : entry;
  }

  private Entry createOrUpdate(
      ResourceClient client, KubeObject object, KubeObject desired, @Nullable KubeObject live) {
    Optional<String> createOnly = rules.objects().createOnlyAdvice(desired);
    boolean ifAbsent = rules.objects().isOnlyCreatedIfAbsent(desired);
    if (live == null) {
      return entries.created(
          desired,
          send(
              client,
              ifAbsent || createOnly.isPresent() ? CreateOnly.unlessPresent(desired) : desired));
    }
    if (ifAbsent) {
      return entries.unchanged(desired, live);
    }
    rules.ownership().check(desired, live, rules.fieldManager());
    if (createOnly.isPresent()) {
      new CreateOnly(client, desired, rules.fieldManager())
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
      return entries.unchanged(desired, live);
    }
    Optional<String> formerSet = otherSets.losing(desired, live, rules.fieldManager());
    if (formerSet.isPresent() && rules.refusesOtherSets()) {
      throw new InvalidInputException(
          desired
              + " is a member of "
              + formerSet.get()
              + "; remove it from one of the two inputs");
    }
    Entry entry;
    try {
      entry = update(client, desired, live);
    } catch (StatusException e) {
      if (replaced.containsKey(object.ref()) || !recreation.isCalledFor(e, desired)) {
        throw Recreation.withRemedy(e);
      }
      entry = recreate(client, object, live, e);
    }
    formerSet.ifPresent(
        set ->
            context
                .journal()
                .warn(
                    live.ref()
                        + (context.isDryRun() ? " would be" : " was")
                        + " taken from "
                        + set));
    return entry;
  }

  private Entry update(ResourceClient client, KubeObject desired, KubeObject live) {
    ServerDefaults defaults =
        defaultsByKind.computeIfAbsent(
            desired.gvk(), gvk -> ServerDefaults.of(gvk, context.bundle().crdOf(gvk)));
    return new ObjectUpdate(context, rules, client, object -> send(client, object), desired, live)
        .run(defaults, entries);
  }

  private Entry recreate(
      ResourceClient client, KubeObject object, KubeObject live, StatusException refusal) {
    KubeObject replacement = replacementOf(object, live);
    recreation.clearTheWay(client, replacement, live, refusal);
    replaced.put(object.ref(), live);
    return context.isDryRun()
        ? entries.foreseen(replacement, Outcome.CREATED, live)
        : applyTo(client, object);
  }

  private KubeObject replacementOf(KubeObject object, KubeObject old) {
    KubeObject fresh = amended(object, null);
    return IgnoredFields.carryOver(fresh, old, rules.objects().leftFields(fresh));
  }

  private Entries.Written send(ResourceClient client, KubeObject object) {
    Patch patch = Patch.apply(object, rules.fieldManager());
    PatchResult result;
    try {
      result = client.patch(object.name(), rules.forces() ? patch.force() : patch);
    } catch (StatusException refusal) {
      KubeObject withoutNulls = RefusedNulls.without(object, refusal.status());
      if (withoutNulls.equals(object)) {
        throw refusal;
      }
      return send(client, withoutNulls);
    }
    LiveState.refuseIfBeingDeleted(object, result.object());
    return new Entries.Written(result.object(), result.wasCreated(), result.warnings());
  }

  private KubeObject amended(KubeObject object, @Nullable KubeObject live) {
    if (rules.objects().amenders().isEmpty()) {
      return object;
    }
    KubeObject result = object;
    for (var amender : rules.objects().amenders()) {
      result = amender.apply(result, Optional.ofNullable(live));
    }
    if (!result.ref().equals(object.ref())) {
      throw new InvalidInputException("an amender turned " + object + " into " + result.ref());
    }
    KubeObject tidied = marks.apply(Desired.of(result, rules.labels()));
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
        && ServerMessages.isUnknownField(String.valueOf(failure.getMessage()))) {
      return Optional.of("schema of " + object.gvk().groupKind());
    }
    return TransientRetry.commonObstacle(failure);
  }
}
