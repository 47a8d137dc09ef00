package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.Inventory;
import io.kubedyn.apply.internal.applyset.Members;
import io.kubedyn.apply.internal.applyset.PrunePolicy;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.order.Bundle;
import io.kubedyn.apply.internal.order.Identity;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.request.ConditionalDelete;
import io.kubedyn.delete.internal.run.DataLoss;
import io.kubedyn.wait.Conditions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Removes what earlier applies of a set made and this one lacks. */
final class Pruning {
  private static final int MOST_TRIES = 5;

  private final ApplySettings settings;
  private final SetParent parent;
  private final ApplySet set;
  private final ChangeFactory changeFactory;
  private final Map<ObjectRef, Change> changes = Collections.synchronizedMap(new LinkedHashMap<>());

  Pruning(ApplySettings settings, SetParent parent) {
    this.settings = settings;
    this.parent = parent;
    this.set = parent.set;
    this.changeFactory = new ChangeFactory(settings);
  }

  List<Change> changes() {
    return List.copyOf(changes.values());
  }

  /**
   * Prunes, in the reverse order of an apply.
   *
   * @param applied what was just applied to this set
   * @param alsoKept the UIDs of other objects that were just applied
   */
  void run(List<Change> applied, Set<String> managers, Set<String> alsoKept) {
    // By UID too, since one object may be served under two groups.
    Set<Identity> names =
        applied.stream().map(change -> Identity.of(change.ref())).collect(toSet());
    Set<String> uids = new HashSet<>(alsoKept);
    List<KubeObject> former =
        new Members(settings.cluster, parent)
            .list().stream()
                .filter(
                    member ->
                        !names.contains(Identity.of(member.ref()))
                            && !set.isParent(member.ref())
                            && member.uid().filter(uids::add).isPresent())
                .toList();
    List<KubeObject> whole =
        settings.operations().map(former, this::inFullIfNeeded).stream()
            .flatMap(Optional::stream)
            .toList();

    Map<ObjectRef, String> spared =
        new HashMap<>(
            PrunePolicy.toSpare(
                set,
                whole,
                applied.stream()
                    .collect(
                        toMap(
                            Change::ref,
                            change ->
                                change.object().map(KubeObject::ownerReferences).orElse(List.of()),
                            (first, last) -> last)),
                settings.allowDataLoss));
    if (!settings.allowDataLoss) {
      spared.putAll(
          DataLoss.toSpare(
              settings.cluster,
              whole.stream().filter(object -> !spared.containsKey(object.ref())).toList()));
    }
    whole.stream()
        .filter(object -> spared.containsKey(object.ref()))
        .forEach(
            object ->
                changes.put(
                    object.ref(),
                    Change.skipped(object, requireNonNull(spared.get(object.ref())))));

    List<List<KubeObject>> stages =
        new ArrayList<>(
            new Bundle(whole)
                .inStages(
                    whole.stream().filter(object -> !spared.containsKey(object.ref())).toList())
                .values());
    Progress progress =
        new Progress(
            settings.operations(), settings.listener, stages.stream().mapToInt(List::size).sum());
    if (!stages.isEmpty()) {
      progress.stage("pruning");
    }
    for (int i = stages.size() - 1; i >= 0; i--) {
      parent.checkUnchanged();
      deleteStage(stages.get(i), i > 0, progress);
    }
    List<ObjectRef> stillMembers =
        Stream.concat(
                applied.stream().map(Change::ref),
                changes().stream()
                    .filter(change -> change.action() == Action.SKIPPED)
                    .map(Change::ref))
            .filter(ref -> !set.isParent(ref))
            .toList();
    boolean anySkipped = changes().stream().anyMatch(change -> change.action() == Action.SKIPPED);
    // A member that was not written, such as a create-only one, is still an earlier manager's.
    Set<String> stillManaging =
        parent.inventory().managers().stream()
            .filter(
                manager ->
                    anySkipped
                        || managers.contains(manager)
                        || applied.stream()
                            .flatMap(change -> change.object().stream())
                            .anyMatch(
                                member ->
                                    set.hasMember(member, Set.of(manager))
                                        && !set.hasMember(member, managers)))
            .collect(toSet());
    parent.shrinkTo(Inventory.of(set, stillMembers, stillManaging));
  }

  /** A diff shows the content, and a CRD's tells which kind it defines. */
  private Optional<KubeObject> inFullIfNeeded(KubeObject member) {
    if (!settings.dryRun && !member.gvk().groupKind().equals(Bundle.CRD)) {
      return Optional.of(member);
    }
    return settings
        .cluster
        .client(member.ref())
        .get(member.name())
        .filter(live -> isStillToGo(member, live));
  }

  private void deleteStage(List<KubeObject> objects, boolean awaitGone, Progress progress) {
    List<KubeObject> lingering =
        settings.operations().map(objects, object -> delete(object, progress)).stream()
            .flatMap(Optional::stream)
            .toList();
    changes().stream()
        .flatMap(change -> change.failure().stream())
        .findFirst()
        .ifPresent(
            failure -> {
              throw failure;
            });
    if (awaitGone && !settings.dryRun) {
      // A custom resource's finalizer needs its operator, which a later stage may remove.
      settings.waiter().awaitAll(lingering, Conditions.deleted(), settings.patience);
    }
  }

  /** Returns the object if it is still there afterwards. */
  private Optional<KubeObject> delete(KubeObject member, Progress progress) {
    ResourceClient client = settings.cluster.client(member.ref());
    try {
      Optional<KubeObject> current = Optional.of(member);
      for (int tries = 1; current.isPresent(); tries++) {
        try {
          DeleteOutcome outcome =
              ConditionalDelete.ifUnchanged(
                  settings.dryRun ? client.dryRun() : client,
                  current.get(),
                  DeleteOptions.defaults());
          Change pruned = changeFactory.pruned(member);
          changes.put(member.ref(), pruned);
          progress.done(pruned);
          return outcome == DeleteOutcome.DELETING ? current : Optional.empty();
        } catch (ConflictException changedMeanwhile) {
          if (tries == MOST_TRIES) {
            throw changedMeanwhile;
          }
          parent.checkUnchanged();
          current =
              client.metadataOnly().get(member.name()).filter(live -> isStillToGo(member, live));
        }
      }
      changes.put(
          member.ref(),
          Change.skipped(member, "it was deleted, replaced, moved or opted out meanwhile"));
    } catch (KubeException e) {
      changes.put(member.ref(), Change.failed(member, e));
    }
    return Optional.empty();
  }

  private boolean isStillToGo(KubeObject listed, KubeObject live) {
    return live.uid().equals(listed.uid())
        && set.hasMember(live, parent.inventory().managers())
        && Objects.equals(
            live.annotations().get(ApplySet.OPT_OUT), listed.annotations().get(ApplySet.OPT_OUT));
  }
}
