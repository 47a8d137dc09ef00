package io.kubedyn.apply.internal.write;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import io.kubedyn.apply.internal.repair.DerivedFields;
import io.kubedyn.apply.internal.repair.KeptFields;
import io.kubedyn.apply.internal.repair.LeftoverSearch;
import io.kubedyn.apply.internal.repair.Replacement;
import io.kubedyn.apply.internal.write.Entries.Written;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.fields.Adoption;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.fields.IgnoredFields;
import io.kubedyn.internal.fields.LocalApply;
import io.kubedyn.internal.fields.LocalApply.Leftover;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.OwnedFields;
import io.kubedyn.internal.fields.ScaleDown;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.normalize.ServerDefaults;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.internal.retry.Races;
import io.kubedyn.internal.retry.TransientFailure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Brings one live object to what a fresh install would be. That is usually one server-side apply.
 * Where that would fail or leave something behind, one conditional patch makes the whole change,
 * and the apply that follows only records the ownership. For one use.
 */
final class ObjectUpdate {
  /** One for each API version in which adopted fields may be recorded. */
  private static final int MOST_ROUNDS = 5;

  private final Cluster cluster;
  private final Journal journal;
  private final WriteRules rules;
  private final ResourceClient client;
  private final WriteContext context;
  private final List<FieldPattern> left;
  private final KubeObject live;
  private final KubeObject desired;
  private final Adoption adoption;
  private final Set<String> repairs = new LinkedHashSet<>();

  /** The values that only a patch can give to fields which the input no longer fills. */
  private Map<FieldPath, JsonElement> resets = Map.of();

  /** The last state that was read or written. */
  private KubeObject stored;

  /** Whether the content is as asked already, so that only the ownership is left to record. */
  private boolean hasWritten;

  /**
   * Whether to record all ownership in the present API version, since the server cannot convert it.
   */
  private boolean relabels;

  ObjectUpdate(
      WriteContext context,
      WriteRules rules,
      ResourceClient client,
      KubeObject desired,
      KubeObject live) {
    this.cluster = context.cluster();
    this.journal = context.journal();
    this.rules = rules;
    this.client = client;
    this.context = context;
    this.left = context.leftFields(rules, desired, live, client.type());
    this.desired = desired;
    this.live = live;
    this.stored = live;
    this.adoption = rules.adoption();
  }

  Entry run(ServerDefaults defaults, Entries entries) {
    KubeObject toSend = toSend(adoption.migrated(live));
    if (!rules.alwaysSend()
        && !isMigrating()
        && OwnedFields.isAsAsked(
            toSend.without("metadata.resourceVersion"),
            live,
            rules.fieldManager(),
            client.type(),
            defaults)) {
      return entries.unchanged(desired, live);
    }
    LocalApply local = prepare();
    KeptFields.refuseIfHeadlessIsDropped(desired, local);
    refuseLossOfClaims(local);
    if (!journal.isDryRun() && KeptFields.mayKeep(desired, local)) {
      // After the write the field would no longer be ours, and the next apply would not notice it.
      var unused =
          new ObjectUpdate(
                  context.preview(), rules, client.dryRun().withoutWarnings(), desired, live)
              .run(defaults, new Entries(cluster, true, rules));
    }
    Written written = write(stale(local));
    if (journal.isDryRun() || !KeptFields.mayKeep(desired, local)) {
      KeptFields.refuseIfKept(client, desired, local, written.object());
    }
    List<String> own = KeptFields.replicasWarning(local, written.object()).stream().toList();
    own.forEach(warning -> journal.warn(desired.ref() + ": " + warning));
    return entries
        .updated(desired, live, written, client.type(), !repairs.isEmpty())
        .withRepairs(List.copyOf(repairs))
        .withWarnings(Stream.concat(written.warnings().stream(), own.stream()).toList());
  }

  /**
   * In a dry run, throws if the update would conflict with another manager, or delete claims. The
   * server is asked only if that seems so.
   */
  void refuseConflicts() {
    LocalApply local = prepare();
    refuseLossOfClaims(local);
    List<Leftover> stale = stale(local);
    if (!rules.forces()
        && (!conflicts(local, stale).isEmpty()
            || !ManagedFields.otherVersions(live, entry -> true).isEmpty())) {
      try {
        var unused = write(stale);
      } catch (StatusException | UnavailableException | KindNotServedException e) {
        // Any other refusal may end with an earlier stage.
        if (e instanceof ConflictException conflict && !conflict.fieldsByManager().isEmpty()) {
          throw e;
        }
      }
    }
  }

  private void refuseLossOfClaims(LocalApply local) {
    if (!rules.protection().allowDataLoss() && live.gvk().groupKind().equals("StatefulSet.apps")) {
      ScaleDown.refuseIfClaimsWouldGo(live, toSend(live), local);
    }
  }

  private LocalApply prepare() {
    // The server would forget what we own in a version that is gone, and never remove it.
    relabels =
        isCustom()
            && ManagedFields.otherVersions(live, ManagedFields.appliedBy(rules.fieldManager()))
                .stream()
                .anyMatch(
                    version ->
                        cluster.mapper().find(GroupVersionKind.of(version, live.kind())).isEmpty());
    LocalApply local = localApply(live);
    resets = KeptFields.resets(desired, local);
    return local;
  }

  /** What a server-side apply would leave, and a fresh install would not have. */
  private List<Leftover> stale(LocalApply local) {
    return Stream.concat(
            DerivedFields.stale(
                local,
                desired,
                ManagedFields.hasChangedVersion(adoption.migrated(live), rules.fieldManager()))
                .stream(),
            !rules.restores()
                ? KeptFields.heldByOneOffWriters(local, IgnoredFields.blanked(live, desired, left))
                    .stream()
                : Stream.<Leftover>empty())
        .toList();
  }

  private Written write(List<Leftover> stale) {
    try {
      return !stale.isEmpty() || !resets.isEmpty() || (journal.isDryRun() && isMigrating())
          ? patchThenApply(localApply(stored), stale)
          : applyInRounds();
    } catch (StatusException refusal) {
      if (refusal.status().code() == 500
          && isCustom()
          && !relabels
          && !ManagedFields.otherVersions(stored, entry -> true).isEmpty()) {
        relabels = true;
        // A wrong type or an unknown field in the input is a 500 too.
        if (accepts(localApply(stored), List.of())) {
          return write(stale);
        }
      }
      if (isCustom() && !hasWritten && ServerMessages.isStoredUnfit(refusal.status().message())) {
        repairs.add(
            "wrote the change as a patch, since the stored object no longer fits its schema");
        return patchThenApply(localApply(stored), stale);
      }
      if (refusal.status().code() != 422 || hasWritten || Replacement.isNeeded(refusal)) {
        throw refusal;
      }
      LocalApply local = localApply(stored);
      List<Leftover> blocking =
          LeftoverSearch.find(
                  local.leftovers(), refusal.status(), removed -> accepts(local, removed))
              .orElseThrow(() -> refusal);
      if (blocking.isEmpty()) {
        repairs.add("wrote the change as a patch, since the server cannot merge it");
      }
      return patchThenApply(local, Stream.concat(blocking.stream(), stale.stream()).toList());
    }
  }

  private Written applyInRounds() {
    Written written = hasWritten ? roundOnFreshState() : round();
    for (int round = 1; round < MOST_ROUNDS && isMigrating(); round++) {
      // The first apply to an untracked object shows whose its fields are.
      written =
          journal.isDryRun() ? patchThenApply(localApply(stored), List.of()) : roundOnFreshState();
    }
    return written;
  }

  private Written round() {
    if (isMigrating()) {
      stored = Edits.write(client, stored, adoption.nextRound(relabelled(stored), hasWritten));
      noteRelabelling();
    }
    Written written = send(toSend(stored));
    stored = written.object();
    hasWritten = !journal.isDryRun();
    return written;
  }

  /**
   * The server also counts our own earlier create, edit or scale as another manager's, and so an
   * autoscaler that is gone.
   */
  private boolean isRival(String manager, String field) {
    return !manager.equals(rules.fieldManager())
        && !(field.equals(".spec.replicas") && ManagedFields.isControlPlane(manager));
  }

  private Written send(KubeObject object) {
    try {
      return ServerSideApply.send(client, object, rules.fieldManager(), rules.forces());
    } catch (ConflictException e) {
      if (e.fieldsByManager().isEmpty()
          || e.fieldsByManager().entrySet().stream()
              .anyMatch(
                  owned ->
                      owned.getValue().stream()
                          .anyMatch(field -> isRival(owned.getKey(), field)))) {
        throw e;
      }
      // Only over the state that was read, in which no other manager has these fields.
      return ServerSideApply.send(
          client, Precondition.onlyOver(object, Optional.of(stored)), rules.fieldManager(), true);
    }
  }

  /**
   * Controllers answer our first write at once. To start over would lose the record of what it did.
   */
  private Written roundOnFreshState() {
    return Races.retry(
        cluster.connection(),
        () -> {
          stored =
              NamedReads.again(client, live)
                  .orElseThrow(
                      () ->
                          new TransientFailure(
                              live.ref().toString(),
                              desired + " was deleted while it was applied",
                              null));
          return round();
        });
  }

  private Written patchThenApply(LocalApply local, List<Leftover> removed) {
    refuseConflicts(local, removed);
    KubeObject patched = patch(client, local, removed);
    noteRelabelling();
    resets.keySet().forEach(field -> repairs.add("reset " + field));
    removed.forEach(
        leftover ->
            repairs.add(
                "removed "
                    + leftover.value().path()
                    + ", which "
                    + (leftover.value().others().isEmpty()
                        ? "nobody"
                        : String.join(" and ", leftover.value().others()))
                    + " owned"));
    if (journal.isDryRun()) {
      stored = adoption.migrated(patched);
      return new Written(stored, false, List.of());
    }
    hasWritten = true;
    return applyInRounds();
  }

  /** A patch takes fields over without asking, so this does what the server does for an apply. */
  private void refuseConflicts(LocalApply local, List<Leftover> removed) {
    List<ApiStatus.Cause> causes = conflicts(local, removed);
    if (!causes.isEmpty() && !rules.forces()) {
      String cause = causes.stream().limit(5).map(ApiStatus.Cause::toString).collect(joining("; "));
      throw ConflictException.refused(
          "apply "
              + desired
              + ": "
              + cause
              + ". The input cannot be applied while these stay; force the apply to change or remove them",
          causes.toArray(ApiStatus.Cause[]::new));
    }
  }

  private List<ApiStatus.Cause> conflicts(LocalApply local, List<Leftover> removed) {
    return Stream.concat(
            local.differences().stream()
                .flatMap(difference -> conflicts(difference.managers(), difference.path())),
            removed.stream()
                .map(Leftover::value)
                .flatMap(value -> conflicts(value.others(), value.path())))
        .toList();
  }

  private Stream<ApiStatus.Cause> conflicts(Set<String> managers, FieldPath path) {
    return managers.stream()
        .filter(manager -> isRival(manager, "." + path))
        .map(
            manager ->
                new ApiStatus.Cause(
                    "FieldManagerConflict", "." + path, ServerMessages.conflictWith(manager)));
  }

  private boolean accepts(LocalApply local, List<Leftover> removed) {
    try {
      patch(client.dryRun().withoutWarnings(), local, removed);
      return true;
    } catch (ConflictException changedMeanwhile) {
      throw changedMeanwhile;
    } catch (StatusException refused) {
      return false;
    }
  }

  private KubeObject patch(ResourceClient through, LocalApply local, List<Leftover> removed) {
    KubeObject base = journal.isDryRun() ? live : stored;
    // Adopted fields move in the rounds that follow, one version at a time.
    JsonElement ownership =
        (journal.isDryRun() ? adoption.migrated(relabelled(stored)) : relabelled(stored))
            .get("metadata.managedFields")
            .orElse(null);
    KubeObject target = local.without(removed);
    for (Map.Entry<FieldPath, JsonElement> reset : resets.entrySet()) {
      target = target.with(reset.getKey(), reset.getValue());
    }
    return Edits.write(
        through.fieldManager(adoption.repairManager()),
        base,
        ownership == null ? target : target.with("metadata.managedFields", ownership));
  }

  private LocalApply localApply(KubeObject state) {
    KubeObject migrated = adoption.migrated(relabelled(state));
    return new LocalApply(toSend(migrated), migrated, rules.fieldManager(), client.type());
  }

  private KubeObject toSend(KubeObject state) {
    KubeObject conditional =
        desired.resourceVersion().isEmpty()
            ? desired
            : desired.with("metadata.resourceVersion", state.resourceVersion().orElse(null));
    KubeObject toSend = IgnoredFields.leave(conditional, state, left, rules.fieldManager());
    return isCustom()
        ? IgnoredFields.leaveInjectedCa(toSend, state, rules.fieldManager(), client.type())
        : toSend;
  }

  private boolean isMigrating() {
    return !adoption.migrated(relabelled(stored)).equals(stored);
  }

  private KubeObject relabelled(KubeObject state) {
    return relabels && !ManagedFields.otherVersions(state, entry -> true).isEmpty()
        ? ManagedFields.inOneVersion(state)
        : state;
  }

  private void noteRelabelling() {
    if (relabels) {
      repairs.add(
          "moved managedFields from "
              + String.join(", ", ManagedFields.otherVersions(live, entry -> true))
              + " to "
              + live.apiVersion());
    }
  }

  private boolean isCustom() {
    return !BuiltInKinds.isGroup(live.gvk().group());
  }
}
