package io.kubedyn.apply;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.DeleteRun;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One call of {@link Applier#delete}: the stages of an apply, backwards. */
final class Uninstall {
  private record Lookup(ObjectRef ref, boolean served, Optional<KubeObject> live) {}

  private final ApplySettings settings;
  private final List<KubeObject> input;
  private final DeleteRun run;

  Uninstall(ApplySettings settings, List<KubeObject> input) {
    this.settings = settings;
    this.input = input;
    this.run = new DeleteRun(settings.cluster, DeleteOptions.defaults(), settings.dryRun);
  }

  DeleteReport run() {
    return run.run(input.size() + " objects", settings.timeout, this::deleteInStages);
  }

  private void deleteInStages() {
    input.forEach(Preflight::checkIdentityOrSayWhere);
    settings.cluster.distrustDiscovery();
    List<Lookup> lookups =
        settings.operations().map(input, this::lookUp).stream().filter(distinct()).toList();
    List<KubeObject> live = lookups.stream().flatMap(lookup -> lookup.live().stream()).toList();
    List<KubeObject> doomed = settings.allowDataLoss ? live : run.spareData(live);
    lookups.stream()
        .filter(lookup -> !lookup.served())
        .forEach(lookup -> run.noteAbsent(lookup.ref()));

    if (settings.dryRun) {
      // In one round, since no stage really clears the way for the next.
      run.delete(doomed, absent(lookups).toList(), true, List.of());
      return;
    }
    Bundle bundle = new Bundle(input);
    Progress progress = new Progress(settings.listener, lookups.size());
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
