package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.Inventory;
import io.kubedyn.apply.internal.applyset.Members;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.delete.Deletion;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Removal;
import io.kubedyn.delete.internal.guard.RemovalSettings;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.delete.internal.request.NamedReads;
import io.kubedyn.delete.internal.run.DeleteLog;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.sweep.Gap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Removes what earlier applies of a set made and this one lacks. For one use. */
final class Pruning {
  private final ApplySettings settings;
  private final SetParent parent;
  private final ApplySet set;
  private final Map<ObjectRef, Change> changes = Collections.synchronizedMap(new LinkedHashMap<>());
  private final Set<ObjectRef> spared = ConcurrentHashMap.newKeySet();
  private final List<String> warnings = new ArrayList<>();

  Pruning(ApplySettings settings, SetParent parent) {
    this.settings = settings;
    this.parent = parent;
    this.set = parent.set;
  }

  /**
   * Prunes.
   *
   * @param applied what was just applied to this set, all of it with success
   * @param managers who applied that
   * @param alsoKept what was just applied to any target, which may be the same cluster
   * @throws ApplyException with what was pruned
   */
  ApplyReport run(
      List<Change> applied, Set<String> managers, List<Change> alsoKept, Deadline deadline) {
    try {
      return settings
          .operations()
          .within(
              deadline,
              () -> {
                prune(applied, alsoKept);
                parent.shrinkTo(
                    remaining(applied.stream().filter(Change::isOfMember).toList(), managers));
                return report();
              });
    } catch (KubeException e) {
      throw new ApplyException(report(), e);
    }
  }

  private void prune(List<Change> reported, List<Change> alsoKept) {
    List<Change> applied = reported.stream().filter(Change::isOfMember).toList();
    Members members = new Members(settings.cluster, parent);
    List<KubeObject> listed = members.list();
    parent.checkUnchanged();

    // By UID too, since one object may be served under two groups.
    Set<Identity> names =
        reported.stream().map(change -> Identity.of(change.ref())).collect(toSet());
    Set<String> uids =
        alsoKept.stream()
            .flatMap(change -> change.object().flatMap(KubeObject::uid).stream())
            .collect(toSet());
    Map<Boolean, List<KubeObject>> stays =
        listed.stream()
            .collect(
                partitioningBy(
                    member ->
                        names.contains(Identity.of(member.ref()))
                            || uids.contains(OwnerIndex.uid(member))));
    List<KubeObject> former = OwnerIndex.distinct(requireNonNull(stays.get(false)));
    // A hook or a skipped object that an earlier apply made is still in the input, and stays a
    // member.
    Set<Identity> written =
        applied.stream().map(change -> Identity.of(change.ref())).collect(toSet());
    requireNonNull(stays.get(true)).stream()
        .map(KubeObject::ref)
        .filter(ref -> names.contains(Identity.of(ref)) && !written.contains(Identity.of(ref)))
        .forEach(spared::add);
    if (former.isEmpty()) {
      return;
    }
    if (applied.isEmpty()) {
      throw new InvalidInputException(
          "refusing to prune all of " + set + ": the input holds only hooks and skipped objects");
    }
    List<KubeObject> staying =
        Stream.of(
                applied.stream().map(Pruning::objectOf),
                requireNonNull(stays.get(true)).stream(),
                parent.stored().stream())
            .flatMap(objects -> objects)
            .toList();

    Progress progress = settings.progress(former.size());
    progress.stage("pruning");
    DeleteLog log = new DeleteLog(settings.dryRun, entry -> note(entry, progress));
    RemovalSettings rules =
        settings.removal(KeepMarks.Purpose.PRUNE, RemovalSettings.Await.OBJECTS);
    rules.objection =
        member ->
            set.isHome(member.ref())
                ? Optional.of("it holds the set's parent")
                : members.objection(member).or(() -> objectionOfReview(member));
    rules.beforeStep = step -> parent.checkUnchanged();
    rules.beforeWrite = parent::beforeWrite;
    try {
      Removal removal =
          new Removal(
              new DeleteRun(settings.cluster, DeleteOptions.defaults(), log),
              rules,
              former,
              staying);
      long created =
          applied.stream()
              .filter(
                  change ->
                      change.action() == Action.CREATED
                          && !change.wasRecreated()
                          && !set.isParent(change.ref()))
              .count();
      checkShare(
          removal.going().size(),
          OwnerIndex.distinct(listed).size() - (settings.dryRun ? 0 : created));
      removal.removeAll();
    } finally {
      warnings.addAll(Gap.describe(log.gaps()));
    }
  }

  private Optional<String> objectionOfReview(KubeObject member) {
    return settings.review == null
            || settings.dryRun
            || settings.protection(KeepMarks.Purpose.PRUNE).reason(member).isPresent()
        ? Optional.empty()
        : settings.review.objectionToPrune(member, () -> inFull(member));
  }

  private void checkShare(int going, long members) {
    // Divided, not multiplied, so that a share of exactly the limit is not lost to rounding.
    if (going / (double) Math.max(going, members) > settings.largestPrunedShare) {
      throw new InvalidInputException(
          "refusing to prune %d of the %d members of %s: pruneAtMost allows a share of %s; check the input, or raise the limit"
              .formatted(going, members, set, settings.largestPrunedShare));
    }
  }

  private void note(DeleteLog.Entry entry, Progress progress) {
    KubeObject member = entry.object();
    boolean previewed = settings.dryRun && entry.outcome() == Deletion.Outcome.DELETED;
    KubeObject shown = previewed ? inFull(member) : member;
    if (previewed && settings.review != null) {
      settings.review.notePrune(shown);
    }
    Change change =
        new ChangeFactory(settings)
            .removed(new DeleteLog.Entry(shown, entry.outcome(), entry.reason(), entry.failure()));
    if (entry.outcome() == Deletion.Outcome.SKIPPED) {
      spared.add(member.ref());
    }
    changes.put(member.ref(), change);
    progress.done(change);
  }

  /** A diff shows the content. */
  private KubeObject inFull(KubeObject member) {
    return NamedReads.again(settings.cluster.client(member.ref()), member).orElse(member);
  }

  /** Where members are once the others are gone. */
  private Inventory remaining(List<Change> applied, Set<String> managers) {
    List<ObjectRef> members =
        Stream.concat(applied.stream().map(Change::ref), spared.stream())
            .filter(ref -> !set.isParent(ref))
            .toList();
    // A member that was not written, such as a create-only one, is still an earlier manager's.
    Set<String> stillManaging =
        parent.inventory().managers().stream()
            .filter(
                manager ->
                    !spared.isEmpty()
                        || managers.contains(manager)
                        || applied.stream()
                            .flatMap(change -> change.object().stream())
                            .anyMatch(
                                member ->
                                    set.hasMember(member, Set.of(manager))
                                        && !set.hasMember(member, managers)))
            .collect(toSet());
    return Inventory.of(set, members, stillManaging);
  }

  /** A dry run has no object where it could not ask the server. */
  private static KubeObject objectOf(Change change) {
    return change
        .object()
        .orElseGet(
            () ->
                KubeObject.of(
                        change.ref().gvk().apiVersion(),
                        change.ref().gvk().kind(),
                        change.ref().name())
                    .withNamespace(change.ref().namespace().orElse("")));
  }

  private ApplyReport report() {
    return new ApplyReport(settings.dryRun, List.copyOf(changes.values()), List.of(), warnings);
  }
}
