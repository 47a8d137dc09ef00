package io.kubedyn.apply.internal.write;

import io.kubedyn.apply.internal.repair.Replacement;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.fields.CreateOnly;
import io.kubedyn.internal.fields.IgnoredFields;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.ScaleDown;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.normalize.ServerDefaults;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.internal.retry.Races;
import io.kubedyn.internal.retry.TransientFailure;
import io.kubedyn.internal.retry.TransientRetry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Applies one object. Everything in the library that applies goes through here. */
public final class ObjectApplier {

  /** The server loads a changed CRD within moments, so a typo need not use up all the patience. */
  private static final Duration SCHEMA_DELAY = Duration.ofSeconds(3);

  private final WriteContext context;
  private final Cluster cluster;
  private final WriteRules rules;
  private final Marks marks;
  private final Precondition precondition;
  private final TransientRetry retry;
  private final LiveState liveState;
  private final Entries entries;
  private final Recreation recreation;
  private final ClaimGrowth growth;
  private final CrdUpgrade crds;

  private final Map<GroupVersionKind, ServerDefaults> defaultsByKind = new ConcurrentHashMap<>();
  private final Map<String, Deadline> reloadingSchemas = new ConcurrentHashMap<>();

  /** The last state of each object that was deleted to be created anew. */
  private final Map<ObjectRef, KubeObject> replaced = new ConcurrentHashMap<>();

  /** The objects whose create was sent, and whose answer is missing. */
  private final Set<ObjectRef> unanswered = ConcurrentHashMap.newKeySet();

  private final MemoryBudget room = new MemoryBudget();

  /** An applier for the objects of one call. */
  public ObjectApplier(
      WriteContext context, WriteRules rules, Marks marks, Precondition precondition) {
    this.context = context;
    this.cluster = context.cluster();
    this.rules = rules;
    this.marks = marks;
    this.precondition = precondition;
    this.recreation = new Recreation(context, rules);
    this.growth = new ClaimGrowth(context, rules);
    this.crds = new CrdUpgrade(context, rules);
    this.liveState = new LiveState(cluster, rules.namespace(), context.listLife());
    this.retry = new TransientRetry(cluster.connection(), rules.patience(), context.waiting());
    this.entries = new Entries(cluster, context.isDryRun(), rules);
  }

  /** For objects that are no bundle's members. */
  public ObjectApplier(WriteContext context, WriteRules rules) {
    this(context, rules, Marks.NONE, Precondition.NONE);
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
      entry =
          retry.retry(
              () -> room.spend(object, () -> resolveAndApply(object)),
              failure -> obstacle(object, failure));
    } catch (KubeException e) {
      if (replaced.containsKey(object.ref()) && !context.isDryRun()) {
        context.journal().noteRemoved(object.ref());
        context
            .journal()
            .warn(
                object.ref()
                    + " was deleted to be recreated, and its replacement failed; apply again");
      }
      throw e;
    }
    if (entry.outcome() == Outcome.CONFIGURED && isCrd(object) && !context.isDryRun()) {
      reloadingSchemas.put(Bundle.definedKind(object), Deadline.after(SCHEMA_DELAY));
    }

    recreation.forgetLeftValues(object, entry);
    return entry.with(Entry.Flag.RECREATED, replaced.containsKey(entry.ref()));
  }

  /**
   * Reads an object before the call has written anything. It is empty also if it cannot be read
   * yet.
   */
  public Optional<KubeObject> readAhead(KubeObject object, ResourceType type) {
    KubeObject placed = Desired.placed(object, type.isNamespaced(), rules.namespace());
    try {
      return room.spend(
              object, () -> liveState.readAhead(placed, client(type, placed).withoutWarnings()))
          .filter(found -> !found.isBeingDeleted());
    } catch (StatusException | UnavailableException | KindNotServedException e) {
      return Optional.empty(); // An earlier stage may grant the right, or bring the API back.
    }
  }

  /**
   * Judges what {@link #readAhead} gave. What cannot be known yet is left to the write, which
   * checks everything again.
   *
   * @throws KubeException if it is another's, has a conflict, or would lose data
   */
  public void check(KubeObject object, ResourceType type, KubeObject live) {
    KubeObject placed = Desired.placed(object, type.isNamespaced(), rules.namespace());
    ResourceClient client = client(type, placed).dryRun().withoutWarnings();
    boolean shared =
        (marks.holderOf(live).isPresent()
            || (context.inventory().location().isEmpty()
                && live.labels().containsKey(SetMarks.PART_OF))
            || ManagedFields.managers(live).stream()
                .anyMatch(manager -> !manager.equals(rules.fieldManager())));
    boolean mayBeRefused = shared || ScaleDown.isDestructiveFor(placed);
    if (!mayBeRefused && !isCrd(placed)) {
      return;
    }
    KubeObject desired = amended(placed, live);
    if (rules.objects().isOnlyCreatedIfAbsent(desired)
        || whyNotWritten(client, desired, live).isPresent()) {
      return;
    }
    if (isCrd(desired)) {
      crds.refuseDataLoss(desired, live);
    }
    if (mayBeRefused) {
      new ObjectUpdate(context.preview(), rules, client, desired, live).refuseConflicts();
    }
  }

  /** For when a hook has run or time has passed, so that what was read ahead may be old. */
  public void distrustReads() {
    liveState.distrust();
  }

  /** Gives objects a new allowance, since an obstacle has just been worked on. */
  public void renewPatience() {
    retry.renew();
  }

  /** One try, on condition that the object is still as given. */
  public Entry applyOver(KubeObject object, Optional<KubeObject> live) {
    ResourceClient client = client(cluster.mapper().resolve(object.gvk()), object);
    Entry entry =
        createOrUpdate(
            client,
            object,
            Precondition.onlyOver(amended(object, live.orElse(null)), live),
            live.orElse(null));
    if (entry.outcome() == Outcome.CREATED) {
      recreation.forgetLeftValues(object, entry);
    }
    return entry;
  }

  private Entry resolveAndApply(KubeObject object) {
    ResourceType type = cluster.mapper().resolve(object.gvk());
    KubeObject placed = Desired.placed(object, type.isNamespaced(), rules.namespace());
    ResourceClient client = client(type, placed).beforeEachWrite(context.inventory()::beforeWrite);
    try {
      return applyTo(context.isDryRun() ? client.dryRun() : client, placed);
    } catch (KindNotServedException e) {
      // The mapping was stale. The mapper has been told, and will look again.
      throw new TransientFailure(type.toString(), String.valueOf(e.getMessage()), e);
    }
  }

  private Entry applyTo(ResourceClient client, KubeObject object) {
    KubeObject live = liveState.of(object, client).orElse(null);
    if (live != null
        && unanswered.contains(object.ref())
        && ManagedFields.isAppliedBy(live, rules.fieldManager())) {
      return entries.created(object, new Entries.Written(live, true, List.of()));
    }
    KubeObject deleted = replaced.get(object.ref());
    KubeObject desired =
        deleted == null
            ? precondition.check(amended(object, live), Optional.ofNullable(live))
            : live == null ? replacementOf(client, object, deleted) : amended(object, live);
    Entry entry =
        createOrUpdate(
            live == null
                ? client
                : client.beforeEachWrite(
                    () -> {
                      context.inventory().beforeWrite();
                      marks.beforeChange(live);
                    }),
            object,
            desired,
            live);
    return context.isDryRun() && entry.outcome() != Outcome.UNCHANGED
        ? entries.withDigest(entry, desired, live)
        : entry;
  }

  private ResourceClient client(ResourceType type, KubeObject placed) {
    return ResourceClient.of(cluster.connection(), type)
        .beside(placed.ref())
        .fieldValidation(rules.validation())
        .fieldManager(rules.fieldManager());
  }

  private Entry createOrUpdate(
      ResourceClient client, KubeObject object, KubeObject desired, @Nullable KubeObject live) {
    if (live == null) {
      Optional<KubeObject> resumed = growth.resume(client, desired);
      if (resumed.isPresent()) {
        return afterGrowth(
            client, desired, resumed.get(), resumed.get(), "finished growing its claims");
      }
      return create(
          client,
          replaced.containsKey(object.ref())
              ? desired
              : recreation.withLeftValues(desired, client.type()));
    }
    if (rules.objects().isOnlyCreatedIfAbsent(desired)) {
      return withMissingKeys(client, desired, live);
    }
    Optional<String> notWritten = whyNotWritten(client, desired, live);
    if (notWritten.isPresent()) {
      return entries.unchanged(desired, live).withMessage(notWritten.get());
    }
    Entry entry;
    try {
      entry = isCrd(desired) ? updateCrd(client, desired, live) : update(client, desired, live);
    } catch (StatusException e) {
      if (Replacement.isNeeded(e) && onlyGrows(client, desired, live)) {
        String repair = growth.check(desired, live);
        return afterGrowth(
            client,
            desired,
            live,
            context.isDryRun() ? live : growth.grow(client, desired, live),
            repair);
      }
      if (replaced.containsKey(object.ref()) || !recreation.isCalledFor(e, desired)) {
        Map<String, String> smaller = ClaimGrowth.liveSizesAbove(desired, live);
        throw smaller.isEmpty() || !Replacement.isNeeded(e)
            ? Recreation.withRemedy(e)
            : Failures.reworded(
                e, e.getMessage() + "; claims cannot shrink, so keep the sizes " + smaller);
      }
      if (desired.get(SetMarks.OUTSIDER).isPresent()) {
        throw Failures.reworded(
            e,
            e.getMessage()
                + "; it is not recreated, because someone else created it; to take it over, use "
                + Membership.REMEDY);
      }
      return recreate(client, object, live, e);
    }
    return marks.noteOn(live).map(entry::withMessage).orElse(entry);
  }

  /** On condition that it is still absent, since one that has just appeared is someone else's. */
  private Entry create(ResourceClient client, KubeObject desired) {
    try {
      return entries.created(
          desired,
          ServerSideApply.send(
              client, CreateOnly.unlessPresent(desired), rules.fieldManager(), rules.forces()));
    } catch (UnavailableException e) {
      if (e.status().isEmpty() && !context.isDryRun() && unanswered.add(desired.ref())) {
        throw new TransientFailure(desired.ref().toString(), String.valueOf(e.getMessage()), e);
      }
      throw e;
    }
  }

  /**
   * Empty if the live object may be written. Otherwise it is as asked, and the text is for the
   * report.
   *
   * @throws KubeException if it may not be written, and is not as asked
   */
  private Optional<String> whyNotWritten(
      ResourceClient client, KubeObject desired, KubeObject live) {
    Optional<String> advice = rules.objects().createOnlyAdvice(desired);
    Optional<String> holder = marks.holderOf(live);
    Supplier<Optional<FieldPath>> difference =
        () -> new CreateOnly(client, desired, rules.fieldManager()).firstDifference(live);
    if (holder.isPresent() && advice.isEmpty()) {
      // Several bundles may need one namespace or CRD.
      if (Stage.of(desired.gvk()) != Stage.FOUNDATIONS
          || context.inventory().isExclusive()
          || difference.get().isPresent()) {
        throw Membership.refusal(holder.get(), desired);
      }
      return Optional.of("it stays in " + holder.get());
    }
    rules.ownership().check(desired, live, rules.fieldManager());
    if (advice.isEmpty()) {
      marks.refuseLoss(desired, live, client.type());
    }
    advice
        .flatMap(given -> difference.get())
        .ifPresent(
            path -> {
              throw new InvalidInputException(
                  desired
                      + " may only be created, and the live one differs at "
                      + path
                      + "; "
                      + advice.get());
            });
    return advice.map(given -> "");
  }

  /**
   * A Secret that is kept for its generated values still needs the keys that a new version adds.
   */
  private Entry withMissingKeys(ResourceClient client, KubeObject desired, KubeObject live) {
    KubeObject completed = CreateOnly.withMissingKeys(desired, live);
    if (completed.equals(live)) {
      return entries.unchanged(desired, live);
    }
    marks
        .holderOf(live)
        .ifPresent(
            holder -> {
              throw Membership.refusal(holder, desired);
            });
    return entries.updated(
        desired,
        live,
        new Entries.Written(Edits.write(client, live, completed), false, List.of()),
        client.type(),
        true);
  }

  private Entry updateCrd(ResourceClient client, KubeObject desired, KubeObject live) {
    crds.refuseDataLoss(desired, live);
    List<String> dropped = CrdUpgrade.droppedStoredVersions(desired, live);
    if (dropped.isEmpty()) {
      return update(client, desired, live);
    }
    Entry entry =
        context.isDryRun()
            ? entries
                .foreseen(desired, Outcome.CONFIGURED, live)
                .with(Entry.Flag.UNVALIDATED)
                .withMessage("its objects must be rewritten first")
            : update(
                client,
                desired,
                crds.migrate(
                    client,
                    desired,
                    live,
                    interim -> update(client, interim, live).object().orElseThrow()));
    return entry.withRepairs(
        Settings.plus(
            entry.repairs(),
            "rewrote the objects that may have been stored as " + String.join(" or ", dropped)));
  }

  /** Whether larger claim templates are all that the server refuses. */
  private boolean onlyGrows(ResourceClient client, KubeObject desired, KubeObject live) {
    KubeObject rest = ClaimGrowth.withLiveSizes(desired, live, 1);
    if (rest.equals(desired)) {
      return false;
    }
    try {
      var unused =
          new ObjectUpdate(context.preview(), rules, client.dryRun().withoutWarnings(), rest, live)
              .run(defaultsOf(desired), new Entries(cluster, true, rules));
      return true;
    } catch (StatusException e) {
      if (Replacement.isNeeded(e)) {
        return false;
      }
      throw e;
    }
  }

  /** Applies the rest to a StatefulSet whose templates have grown. In a dry run they have not. */
  private Entry afterGrowth(
      ResourceClient client,
      KubeObject desired,
      KubeObject before,
      KubeObject grown,
      String repair) {
    KubeObject over = desired.without("metadata.uid").without("metadata.resourceVersion");
    KubeObject stored =
        Races.retry(
                cluster.connection(),
                () ->
                    context.isDryRun()
                        ? update(client, ClaimGrowth.withLiveSizes(over, grown, 1), grown)
                        : update(client, over, NamedReads.again(client, grown).orElse(grown)))
            .object()
            .orElseThrow();
    KubeObject after = stored.with("metadata.uid", before.uid().orElseThrow());
    return entries
        .updated(
            desired,
            before,
            new Entries.Written(
                context.isDryRun() ? ClaimGrowth.withLiveSizes(after, desired, -1) : after,
                false,
                List.of()),
            client.type(),
            true)
        .withObject(stored)
        .with(Entry.Flag.GENERATION_ROSE)
        .withRepairs(List.of(repair));
  }

  private ServerDefaults defaultsOf(KubeObject object) {
    return defaultsByKind.computeIfAbsent(
        object.gvk(), gvk -> ServerDefaults.of(gvk, context.bundle().crdOf(gvk)));
  }

  private static boolean isCrd(KubeObject object) {
    return object.gvk().groupKind().equals(Bundle.CRD);
  }

  private Entry update(ResourceClient client, KubeObject desired, KubeObject live) {
    Entry entry =
        new ObjectUpdate(context, rules, client, desired, live).run(defaultsOf(desired), entries);
    return desired
        .get("spec.replicas")
        .filter(
            asked ->
                !entry
                    .object()
                    .flatMap(stored -> stored.get("spec.replicas"))
                    .equals(Optional.of(asked)))
        .filter(
            asked ->
                rules.objects().leftFields(desired).stream()
                    .noneMatch(left -> left.keys().equals(List.of("spec", "replicas"))))
        .filter(
            asked ->
                context
                    .autoscalers()
                    .fieldToLeave(desired, live, client.type(), rules.fieldManager())
                    .isPresent())
        .map(
            asked ->
                entry
                    .withUnappliedReplicas(asked)
                    .withMessage("its replicas are left to its autoscaler"))
        .orElse(entry);
  }

  private Entry recreate(
      ResourceClient client, KubeObject object, KubeObject live, StatusException refusal) {
    KubeObject replacement = replacementOf(client, object, live);
    recreation.clearTheWay(
        client,
        replacement,
        live,
        refusal,
        !replacement.equals(marks.onto(amended(object, null), Optional.of(live))));
    replaced.put(object.ref(), live);
    return context.isDryRun()
        ? entries.foreseen(replacement, Outcome.CREATED, live)
        : applyTo(client, object);
  }

  private KubeObject replacementOf(ResourceClient client, KubeObject object, KubeObject old) {
    KubeObject fresh = marks.onto(amended(object, null), Optional.of(old));
    return IgnoredFields.carryOver(
        fresh, old, context.leftFields(rules, fresh, old, client.type()));
  }

  /** The object as it is to be sent, after the amenders and with its marks. */
  public KubeObject amended(KubeObject object, @Nullable KubeObject live) {
    if (rules.objects().amenders().isEmpty()) {
      return marks.onto(object, Optional.ofNullable(live));
    }
    KubeObject result = object;
    for (var amender : rules.objects().amenders()) {
      result = amender.apply(result, Optional.ofNullable(live)).mappedBy(cluster.models());
    }
    if (!result.ref().equals(object.ref())) {
      throw new InvalidInputException("an amender turned " + object + " into " + result.ref());
    }
    KubeObject tidied = marks.onto(Desired.of(result, rules.labels()), Optional.ofNullable(live));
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
        && ServerMessages.isAgainstSchema(String.valueOf(failure.getMessage()))) {
      return Optional.of("schema of " + object.gvk().groupKind());
    }
    return TransientRetry.commonObstacle(failure);
  }
}
