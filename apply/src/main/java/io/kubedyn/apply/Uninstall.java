package io.kubedyn.apply;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.Members;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.normalize.Desired;
import io.kubedyn.apply.internal.removal.KeepMarks;
import io.kubedyn.apply.internal.removal.Removal;
import io.kubedyn.apply.internal.removal.RemovalSettings;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.delete.internal.owners.OwnerGraph;
import io.kubedyn.delete.internal.run.DeleteRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** One call of {@link Applier#delete} or {@link Applier#deleteSet}. */
final class Uninstall {
  private record Lookup(KubeObject given, boolean served, Optional<KubeObject> live) {}

  private final ApplySettings settings;
  private final DeleteRun run;
  private final RemovalSettings rules;

  Uninstall(ApplySettings settings) {
    this.settings = settings;
    this.run = new DeleteRun(settings.cluster, DeleteOptions.defaults(), settings.dryRun);
    this.rules = settings.removal(KeepMarks.Purpose.UNINSTALL, RemovalSettings.Await.DEPENDENTS);
  }

  DeleteReport of(List<KubeObject> input) {
    return run.run(input.size() + " objects", settings.timeout, () -> deleteObjects(input));
  }

  DeleteReport of(ApplySet set) {
    try (SetParent parent =
        new SetParent(
            set, settings.cluster.connection(), settings.dryRun, UUID.randomUUID().toString())) {
      parent.allowUnmarked();
      return run.run(
          set.toString(),
          settings.timeout,
          () -> {
            if (parent.lock(settings.progress(0)::waiting)) {
              deleteSet(parent, parent.stored().orElseThrow());
            }
          });
    }
  }

  private void deleteObjects(List<KubeObject> input) {
    input.forEach(Preflight::checkIdentityOrSayWhere);
    settings.cluster.distrustDiscovery();
    List<KubeObject> live = new ArrayList<>();
    List<ObjectRef> absent = new ArrayList<>();
    // A keep mark counts in the manifest as on the live object.
    Map<String, String> marks = new HashMap<>();
    for (Lookup lookup : settings.operations().map(input, this::lookUp)) {
      if (lookup.live().isPresent()) {
        live.add(lookup.live().get());
        KeepMarks.find(lookup.given(), KeepMarks.Purpose.UNINSTALL)
            .ifPresent(mark -> marks.put(OwnerGraph.uid(lookup.live().get()), "it has " + mark));
      } else if (lookup.served()) {
        absent.add(lookup.given().ref());
      } else {
        run.log.put(lookup.given().ref(), Deletion.Outcome.ABSENT, "");
      }
    }
    rules.objection = object -> Optional.ofNullable(marks.get(OwnerGraph.uid(object)));
    Removal removal = plan(OwnerGraph.distinct(live));
    removal.alsoFollow(absent);
    removal.removeAll();
  }

  /** The parent goes only with the last member: it is what lets a later call find them. */
  private void deleteSet(SetParent parent, KubeObject stored) {
    Members members = new Members(settings.cluster, parent);
    List<KubeObject> listed = OwnerGraph.distinct(members.list());
    rules.objection = members::objection;
    rules.beforeWrite = parent::beforeWrite;
    rules.parent = Optional.of(stored.ref());
    Removal removal = plan(listed);
    removal.removeAllButLast();

    boolean anyStays =
        listed.stream().anyMatch(member -> run.log.is(member.ref(), Deletion.Outcome.SKIPPED));
    if (anyStays) {
      run.log.add(stored, Deletion.Outcome.SKIPPED, "it is the parent of members that stay");
    } else {
      deleteParent(parent, stored);
    }
    if (run.log.is(stored.ref(), Deletion.Outcome.SKIPPED)) {
      listed.stream()
          .filter(member -> parent.set.isHome(member.ref()))
          .forEach(home -> removal.keep(home, "it holds the set's parent"));
    }
    removal.removeLast();
  }

  /** Behind the guard too, since the parent may have a keep mark, or own something. */
  private void deleteParent(SetParent parent, KubeObject stored) {
    RemovalSettings alone =
        settings.removal(KeepMarks.Purpose.UNINSTALL, RemovalSettings.Await.NOTHING);
    Removal removal = new Removal(run, alone, List.of(stored), List.of());
    if (!removal.going().isEmpty()) {
      parent.delete(removal::removeAll);
    }
  }

  private Removal plan(List<KubeObject> objects) {
    Progress progress = settings.progress(objects.size());
    rules.beforeStep = step -> progress.stage(step.description);
    return new Removal(run, rules, objects, List.of());
  }

  /**
   * By any version of its kind: that the manifest's is not served does not make the object absent.
   */
  private Lookup lookUp(KubeObject object) {
    Optional<ResourceType> type = settings.cluster.typeInAnyVersion(object.gvk());
    if (type.isEmpty()) {
      return new Lookup(object, false, Optional.empty());
    }
    KubeObject placed = Desired.placed(object, type.get().isNamespaced(), settings.namespace);
    return new Lookup(
        placed,
        true,
        ResourceClient.of(settings.cluster.connection(), type.get())
            .beside(placed.ref())
            .metadataOnly()
            .liveStateOf(placed));
  }
}
