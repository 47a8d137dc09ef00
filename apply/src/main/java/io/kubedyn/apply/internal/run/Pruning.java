package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.write.Autoscalers;
import io.kubedyn.apply.internal.write.Entries;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.ConfigInUse;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Removal;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.fields.Diff;
import io.kubedyn.internal.fields.ScaleDown;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.request.NamedReads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Deletes the members that earlier applies made and this one lacks. For one use. */
final class Pruning {
  private final RunSettings settings;
  private final Inventory inventory;
  private final Journal journal;
  private final PruneLimits limits;
  private final Map<Identity, String> inUse = new ConcurrentHashMap<>();
  private final Set<ObjectRef> spared = ConcurrentHashMap.newKeySet();

  Pruning(RunSettings settings, Inventory inventory, PruneLimits limits, Journal journal) {
    this.settings = settings;
    this.inventory = inventory;
    this.limits = limits;
    this.journal = journal;
  }

  /**
   * Prunes, and has the inventory record what is left.
   *
   * @param reported the lines of what was just applied to this inventory, all of it with success
   * @param managers who applied that
   * @param alsoKept what was just applied to any target, which may be the same cluster
   */
  void run(List<Entry> reported, Set<String> managers, List<Entry> alsoKept) {
    List<Entry> applied = reported.stream().filter(Entry::isOfMember).toList();
    List<KubeObject> listed = inventory.membersToPrune();
    inventory.checkUnchanged();
    inventory.undoLog().end();
    Set<Identity> names = identities(reported);
    // By UID too, since one object may be served under two groups.
    Set<String> uids =
        alsoKept.stream()
            .flatMap(entry -> entry.object().flatMap(KubeObject::uid).stream())
            .collect(toSet());
    Predicate<KubeObject> stays =
        member ->
            names.contains(Identity.of(member.ref())) || uids.contains(OwnerIndex.uid(member));
    // A hook or a skipped object that an earlier apply made is still in the input, and stays a
    // member.
    Set<Identity> written = identities(applied);
    listed.stream()
        .map(KubeObject::ref)
        .filter(ref -> names.contains(Identity.of(ref)) && !written.contains(Identity.of(ref)))
        .forEach(spared::add);
    List<KubeObject> former = OwnerIndex.distinct(listed.stream().filter(stays.negate()).toList());
    if (!former.isEmpty()) {
      if (applied.isEmpty()) {
        throw new InvalidInputException(
            "refusing to prune all of "
                + inventory
                + ": the input holds only hooks and skipped objects");
      }
      inUse.putAll(
          ConfigInUse.byApplied(
              settings.cluster(),
              applied,
              former,
              journal.isDryRun() && settings.waits().readyTimeout().isPresent()));
      Removal removal =
          plan(
              former,
              Stream.of(
                      applied.stream().map(Pruning::objectOf),
                      listed.stream().filter(stays),
                      inventory.stored().stream())
                  .flatMap(objects -> objects)
                  .toList());
      long created =
          applied.stream()
              .filter(
                  entry ->
                      entry.outcome() == Outcome.CREATED
                          && !entry.is(Entry.Flag.RECREATED)
                          && !inventory.isRecord(entry.ref()))
              .count();
      checkShare(
          removal.going().size(),
          OwnerIndex.distinct(listed).size() - (journal.isDryRun() ? 0 : created));
      settings.operations().runThroughOutages(removal::run);
      scaleAsAsked(
          applied,
          former.stream()
              .filter(
                  member ->
                      Autoscalers.isOne(member)
                          && journal
                              .get(Journal.Key.of(member.ref()))
                              .filter(entry -> entry.outcome().isDeleted())
                              .isPresent())
              .toList());
    }
    inventory.settle(applied, spared, managers);
  }

  /**
   * The replicas were left to an autoscaler that is now gone, so the input's number holds again.
   */
  private void scaleAsAsked(List<Entry> applied, List<KubeObject> pruned) {
    if (pruned.isEmpty()) {
      return;
    }
    Autoscalers remaining = Autoscalers.without(settings.cluster(), pruned);
    FieldPath replicas = FieldPath.of("spec", "replicas");
    for (Entry entry : applied) {
      entry
          .unappliedReplicas()
          .filter(
              asked -> remaining.targets(entry.object().orElseThrow()).equals(Optional.of(false)))
          .filter(
              asked ->
                  mayScale(
                      entry.object().orElseThrow(),
                      entry.object().orElseThrow().with(replicas, asked)))
          .ifPresent(
              asked -> {
                ResourceClient client =
                    settings
                        .cluster()
                        .client(entry.ref())
                        .fieldManager(settings.writes().fieldManager())
                        .beforeEachWrite(inventory::beforeWrite);
                KubeObject before = entry.object().orElseThrow();
                KubeObject scaled =
                    journal.isDryRun()
                        ? before.with(replicas, asked)
                        : Edits.untilWritten(
                            settings.cluster().connection(),
                            client,
                            before.name(),
                            live -> live.with(replicas, asked));
                journal.put(
                    entry
                        .with(Outcome.CONFIGURED)
                        .withObject(scaled)
                        .withMessage("it was scaled after its autoscaler was pruned")
                        .withDiff(
                            Settings.plus(
                                entry.changes(),
                                new Diff.Field(replicas, before.get(replicas).orElse(null), asked)),
                            entry.diff()));
              });
    }
  }

  private boolean mayScale(KubeObject live, KubeObject scaled) {
    Optional<String> refusal =
        ScaleDown.note(live, scaled)
            .filter(note -> !settings.writes().protection().allowDataLoss());
    refusal.ifPresent(note -> journal.warn(live.ref() + ": " + note));
    return refusal.isEmpty();
  }

  private Removal plan(List<KubeObject> former, List<KubeObject> staying) {
    Progress progress = settings.progress(former.size());
    progress.stage("pruning");
    DeletePolicy policy =
        settings
            .deleting(KeepMarks.Purpose.PRUNE)
            .inOrder(settings::orderOf)
            .unless(this::reasonToKeep)
            .beforeStep(step -> inventory.checkUnchanged())
            .beforeWrite(inventory::beforeWrite);
    return new Deleter(
            new DeleteRun(
                settings.cluster(),
                DeleteOptions.defaults(),
                journal,
                (member, entry) -> progress.done(note(member, entry))))
        .plan(former, staying, policy);
  }

  private Optional<String> reasonToKeep(KubeObject member) {
    if (inventory.isHome(member.ref())) {
      return Optional.of("it holds the set's parent");
    }
    return inventory
        .objection(member)
        .or(() -> Optional.ofNullable(inUse.get(Identity.of(member.ref()))))
        .or(
            () ->
                settings
                        .writes()
                        .protection()
                        .during(KeepMarks.Purpose.PRUNE)
                        .reason(member)
                        .isPresent()
                    ? Optional.empty()
                    : limits
                        .review()
                        .flatMap(review -> review.objectionToPrune(member, () -> inFull(member))));
  }

  private void checkShare(int going, long members) {
    // Divided, not multiplied, so that a share of exactly the limit is not lost to rounding.
    if (going / (double) Math.max(going, members) > limits.largestShare()) {
      throw new InvalidInputException(
          "refusing to prune %d of the %d members of %s: pruneAtMost allows a share of %s; check the input, or raise the limit"
              .formatted(going, members, inventory, limits.largestShare()));
    }
  }

  /** Returns the member's line, which in a dry run shows what would go. */
  private Entry note(KubeObject member, Entry entry) {
    if (entry.outcome() == Outcome.SKIPPED && inventory.hasMember(member)) {
      spared.add(member.ref());
    }
    if (!journal.isDryRun() || !entry.outcome().isDeleted()) {
      return entry;
    }
    KubeObject shown = inFull(member);
    Entry described = new Entries(settings.cluster(), true, settings.writes()).wouldPrune(shown);
    journal.noteRead(new Journal.Read(shown, Optional.of(shown)));
    journal.put(described);
    return described;
  }

  private KubeObject inFull(KubeObject member) {
    return NamedReads.again(settings.cluster().client(member.ref()), member).orElse(member);
  }

  private static Set<Identity> identities(List<Entry> entries) {
    return entries.stream().map(entry -> Identity.of(entry.ref())).collect(toSet());
  }

  /** A dry run has no object where it could not ask the server. */
  private static KubeObject objectOf(Entry entry) {
    ObjectRef ref = entry.ref();
    return entry
        .object()
        .orElseGet(
            () ->
                KubeObject.of(ref.gvk().apiVersion(), ref.gvk().kind(), ref.name())
                    .withNamespace(ref.namespace().orElse("")));
  }
}
