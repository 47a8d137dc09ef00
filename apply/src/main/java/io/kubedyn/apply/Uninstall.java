package io.kubedyn.apply;

import static java.util.function.Predicate.not;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.Members;
import io.kubedyn.apply.internal.applyset.PrunePolicy;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.normalize.Desired;
import io.kubedyn.apply.internal.order.Bundle;
import io.kubedyn.apply.internal.order.Identity;
import io.kubedyn.apply.internal.order.Stage;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.internal.run.DeleteRun;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One call of {@link Applier#delete} or {@link Applier#deleteSet}: the stages of an apply,
 * backwards.
 */
final class Uninstall {
  private record Lookup(ObjectRef ref, boolean served, Optional<KubeObject> live) {}

  private final ApplySettings settings;
  private final DeleteRun run;

  Uninstall(ApplySettings settings) {
    this.settings = settings;
    this.run = new DeleteRun(settings.cluster, DeleteOptions.defaults(), settings.dryRun);
  }

  DeleteReport of(List<KubeObject> input) {
    return run.run(
        input.size() + " objects",
        settings.timeout,
        () -> {
          input.forEach(Preflight::checkIdentityOrSayWhere);
          settings.cluster.distrustDiscovery();
          deleteInStages(
              new Bundle(input),
              settings.operations().map(input, this::lookUp).stream().filter(distinct()).toList());
        });
  }

  DeleteReport of(ApplySet set) {
    SetParent parent = new SetParent(set, settings.cluster.connection(), settings.dryRun);
    return run.run(
        set.toString(),
        settings.timeout,
        () -> parent.read().ifPresent(stored -> deleteSet(parent, stored)));
  }

  /**
   * The parent goes last, and only with the last member: it is what lets a later call find them.
   */
  private void deleteSet(SetParent parent, KubeObject stored) {
    List<KubeObject> members = membersOf(parent);
    Map<ObjectRef, String> spared =
        PrunePolicy.toSpare(parent.set, members, Map.of(), settings.allowDataLoss);
    spared.forEach(run::noteSkipped);
    List<Lookup> going =
        members.stream()
            .filter(member -> !spared.containsKey(member.ref()))
            .map(member -> new Lookup(member.ref(), true, Optional.of(member)))
            .toList();
    Set<KubeObject> deleted = new HashSet<>(deleteInStages(new Bundle(members), going));
    List<KubeObject> staying = members.stream().filter(not(deleted::contains)).toList();
    if (staying.stream().allMatch(member -> goesAfterTheParent(parent.set, member))) {
      run.delete(List.of(stored), List.of(), false, List.of());
      run.delete(staying, List.of(), true, List.of());
    } else {
      run.noteSkipped(stored.ref(), "it is the parent of members that stay");
    }
  }

  /** The namespace that holds the parent. */
  private boolean goesAfterTheParent(ApplySet set, KubeObject member) {
    return settings.allowDataLoss && set.isHome(member.ref()) && !PrunePolicy.isOptedOut(member);
  }

  /** Each once, though it may be served under two groups. */
  private List<KubeObject> membersOf(SetParent parent) {
    List<KubeObject> listed = new Members(settings.cluster, parent).list();
    Set<String> uids = new HashSet<>();
    List<KubeObject> distinct =
        listed.stream().filter(member -> uids.add(member.uid().orElseThrow())).toList();
    return settings.operations().map(distinct, this::inFullIfCrd);
  }

  /** A CRD's content tells which kind would go with it. */
  private KubeObject inFullIfCrd(KubeObject member) {
    return member.gvk().groupKind().equals(Bundle.CRD)
        ? settings
            .cluster
            .client(member.ref())
            .get(member.name())
            .filter(crd -> crd.uid().equals(member.uid()))
            .orElse(member)
        : member;
  }

  /** Returns the objects that were deleted. */
  private List<KubeObject> deleteInStages(Bundle bundle, List<Lookup> lookups) {
    List<KubeObject> live = lookups.stream().flatMap(lookup -> lookup.live().stream()).toList();
    List<KubeObject> doomed = settings.allowDataLoss ? live : run.spareData(live);
    lookups.stream()
        .filter(lookup -> !lookup.served())
        .forEach(lookup -> run.noteAbsent(lookup.ref()));

    if (settings.dryRun) {
      // In one round, since no stage really clears the way for the next.
      run.delete(doomed, absent(lookups).toList(), true, List.of());
      return doomed;
    }

    Progress progress = new Progress(settings.operations(), settings.listener, lookups.size());
    for (Stage stage : Stream.of(Stage.values()).sorted(Comparator.reverseOrder()).toList()) {
      List<KubeObject> objects =
          doomed.stream().filter(object -> bundle.stageOf(object.gvk()) == stage).toList();
      List<ObjectRef> absent =
          absent(lookups).filter(ref -> bundle.stageOf(ref.gvk()) == stage).toList();
      if (!objects.isEmpty()) {
        progress.stage(stage.description);
      }
      run.delete(objects, absent, true, List.of());
    }
    return doomed;
  }

  /**
   * By any version of its kind: that the manifest's is not served does not make the object absent.
   */
  private Lookup lookUp(KubeObject object) {
    Optional<ResourceType> type = settings.cluster.typeInAnyVersion(object.gvk());
    if (type.isEmpty()) {
      return new Lookup(object.ref(), false, Optional.empty());
    }
    KubeObject placed = Desired.placed(object, type.get().isNamespaced(), settings.namespace);
    return new Lookup(
        placed.ref(),
        true,
        ResourceClient.of(settings.cluster.connection(), type.get())
            .beside(placed.ref())
            .metadataOnly()
            .liveStateOf(placed));
  }

  private static Stream<ObjectRef> absent(List<Lookup> lookups) {
    return lookups.stream()
        .filter(lookup -> lookup.served() && lookup.live().isEmpty())
        .map(Lookup::ref);
  }

  private static Predicate<Lookup> distinct() {
    Set<Identity> seen = new HashSet<>();
    return lookup -> seen.add(Identity.of(lookup.ref()));
  }
}
