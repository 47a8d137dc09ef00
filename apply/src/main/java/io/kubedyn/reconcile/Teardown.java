package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.delete.internal.guard.ConfigInUse;
import io.kubedyn.delete.internal.guard.ConfigReferences;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.SharedLists;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Removes what is disabled, no longer declared, or of an owner that is being deleted. It goes from
 * the deepest dependents down, so that each is gone before what it depends on. For one pass.
 */
final class Teardown {
  /** Few enough that no deletion rests on an old list. */
  private static final int BATCH = 8;

  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final Attempts attempts;
  private final OrphanDetector orphans;
  private final List<Component> components;
  private final ComponentOrder order;
  private final ComponentRecord record;
  private final Map<Integer, Integer> depths;

  /** Whether the owner is being deleted, and its finalizer is ours to manage. */
  final boolean finalizing;

  private final Map<Integer, ComponentResult> removed = new ConcurrentHashMap<>();
  private final List<ComponentResult> former = new ArrayList<>();
  @Nullable private List<KubeObject> keptWorkloads;

  /** Of the current batch. */
  private volatile SharedLists lists = new SharedLists();

  Teardown(
      ReconcileSettings settings,
      PassReads reads,
      Owner owner,
      Attempts attempts,
      OrphanDetector orphans,
      List<Component> components,
      ComponentOrder order,
      ComponentRecord record) {
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
    this.attempts = attempts;
    this.orphans = orphans;
    this.components = components;
    this.order = order;
    this.record = record;
    this.finalizing = settings.isFinalizing(owner.object);
    // One that goes keeps its recorded depth, since what it depended on may no longer be declared.
    this.depths =
        order.graph.depths(
            i ->
                Optional.ofNullable(record.entries().get(Identity.of(components.get(i).ref())))
                    .filter(entry -> removes(i))
                    .map(ComponentRecord.Entry::depth)
                    .orElse(0));
  }

  boolean removes(int component) {
    return finalizing || !components.get(component).fields.enabled;
  }

  /** Greater than that of each dependency. */
  int depthOf(int component) {
    return requireNonNull(depths.get(component));
  }

  ComponentResult resultOf(int component) {
    return requireNonNull(removed.get(component));
  }

  List<ComponentResult> former() {
    return former;
  }

  /** {@code wanted} are the results of the components that stay. */
  void run(List<ComponentResult> wanted) {
    Map<Integer, List<Integer>> declared =
        IntStream.range(0, components.size())
            .filter(this::removes)
            .boxed()
            .collect(groupingBy(this::depthOf));
    Map<Integer, List<ComponentRecord.Entry>> undeclared =
        record.entries().values().stream()
            .filter(entry -> !isDeclared(entry.ref()))
            .collect(groupingBy(ComponentRecord.Entry::depth));
    Set<Identity> gone = new HashSet<>();
    for (int depth :
        Stream.concat(declared.keySet().stream(), undeclared.keySet().stream())
            .distinct()
            .sorted(Comparator.reverseOrder())
            .toList()) {
      List<ComponentResult> deeperFormer = List.copyOf(former);
      List<ComponentResult> deeper =
          Stream.concat(deeperFormer.stream(), removed.values().stream()).toList();
      removed.putAll(
          inBatches(
              declared.getOrDefault(depth, List.of()),
              i -> removeDeclared(i, deeperFormer, wanted)));
      inBatches(
              undeclared.getOrDefault(depth, List.of()),
              entry -> removeFormer(entry.ref(), deeper, wanted))
          .forEach(
              (entry, result) -> {
                former.add(result);
                if (result.isReady() && result.object().isEmpty()) {
                  gone.add(Identity.of(entry.ref()));
                }
              });
    }
    // Last, since a later pass would take a released component for a sign of an orphaning delete.
    if (finalizing
        && Stream.concat(removed.values().stream(), former.stream())
            .allMatch(ComponentResult::isReady)) {
      removed.replaceAll((position, result) -> releaseIfKept(result));
      former.replaceAll(this::releaseIfKept);
    }
    // A newer version of the owner may have declared them again.
    if (!gone.isEmpty() && !finalizing) {
      owner.edit(
          live ->
              live.generation().equals(owner.object.generation())
                  ? ComponentRecord.readFrom(live).without(gone).writeTo(live)
                  : live);
    }
  }

  /** The removals of one batch run at once, and share the guard's lists. */
  private <T> Map<T, ComponentResult> inBatches(List<T> due, Function<T, ComponentResult> removal) {
    Map<T, ComponentResult> results = new LinkedHashMap<>();
    for (int start = 0; start < due.size(); start += BATCH) {
      try (SharedLists batch = reads.newBatch()) {
        lists = batch;
        settings
            .cluster
            .connection()
            .operations()
            .map(
                due.subList(start, Math.min(due.size(), start + BATCH)),
                each -> Map.entry(each, removal.apply(each)))
            .forEach(result -> results.put(result.getKey(), result.getValue()));
      }
    }
    return results;
  }

  private ComponentResult removeDeclared(
      int position, List<ComponentResult> deeperFormer, List<ComponentResult> wanted) {
    List<ComponentResult> dependents =
        Stream.concat(
                order.graph.dependentsOf(position).stream()
                    .filter(this::removes)
                    .map(this::resultOf),
                deeperFormer.stream())
            .toList();
    boolean outlasted =
        finalizing
            || order.graph.needsOf(position).stream().anyMatch(this::removes)
            || order.graph.needsOf(position).size()
                < components.get(position).fields.dependencies.size();
    return attempts.attempt(
        components.get(position).object,
        false,
        false,
        (placed, type) ->
            waitingFor(dependents, placed)
                .orElseGet(() -> remove(placed, type, "it is disabled", outlasted, wanted)));
  }

  private ComponentResult removeFormer(
      ObjectRef ref, List<ComponentResult> deeper, List<ComponentResult> wanted) {

    // Any of the wanted ones may be its replacement. A skipped one of the same name may be itself,
    // misspelt.
    Optional<ComponentResult> unwritten =
        wanted.stream()
            .filter(
                result ->
                    result.isFault()
                        || result.outcome() == Outcome.BLOCKED
                        || (result.outcome() == Outcome.SKIPPED
                            && result.ref().name().equals(ref.name())
                            && (result.ref().gvk().group().equals(ref.gvk().group())
                                || result.ref().gvk().kind().equalsIgnoreCase(ref.gvk().kind()))))
            .findFirst();
    return attempts.attempt(
        ComponentRecord.stub(ref),
        false,
        false,
        (placed, type) ->
            unwritten
                .map(
                    result ->
                        Attempts.blocked(
                            placed,
                            "it is no longer declared, and stays until "
                                + result.ref()
                                + " is written"))
                .or(() -> waitingFor(deeper, placed))
                .orElseGet(() -> remove(placed, type, "it is no longer declared", true, wanted)));
  }

  private static Optional<ComponentResult> waitingFor(
      List<ComponentResult> earlier, KubeObject placed) {
    return earlier.stream()
        .filter(result -> !result.isReady())
        .findFirst()
        .map(holder -> Attempts.blocked(placed, "waiting for " + holder.ref() + " to be gone"));
  }

  private ComponentResult remove(
      KubeObject placed,
      ResourceType type,
      String why,
      boolean outlasted,
      List<ComponentResult> wanted) {
    if (orphans.isOrphaning()) {
      return release(placed, type, orphans.reason());
    }
    List<KubeObject> staying = wanted.stream().flatMap(result -> result.object().stream()).toList();
    return new ComponentRemoval(
            settings,
            reads,
            owner,
            placed,
            type,
            finalizing ? "its owner is being deleted" : why,
            outlasted)
        .remove(staying, lists, live -> whyNeeded(live, staying));
  }

  private ComponentResult releaseIfKept(ComponentResult result) {
    return result
        .object()
        .filter(owner.marks::owns)
        .map(
            kept ->
                attempts.attempt(
                    kept, false, false, (placed, type) -> release(placed, type, result.reason())))
        .orElse(result);
  }

  private ComponentResult release(KubeObject placed, ResourceType type, String why) {
    return new ComponentRemoval(settings, reads, owner, placed, type, why, false).release();
  }

  /**
   * A workload that is kept needs its ConfigMaps and Secrets, which may be the only key to its
   * data.
   */
  private Optional<String> whyNeeded(KubeObject live, List<KubeObject> staying) {
    return ConfigReferences.isConfig(live.ref())
        ? ConfigInUse.byKept(settings.cluster, keptWorkloads(staying), List.of(live))
            .values()
            .stream()
            .findFirst()
        : Optional.empty();
  }

  /**
   * The guard is asked, since their own turn may come later, or may have failed. They include those
   * that an earlier pass has released.
   */
  private synchronized List<KubeObject> keptWorkloads(List<KubeObject> staying) {
    if (keptWorkloads == null) {
      List<KubeObject> workloads =
          Stream.concat(
                  IntStream.range(0, components.size())
                      .filter(this::removes)
                      .mapToObj(i -> components.get(i).object),
                  record.stubs().stream().filter(stub -> !isDeclared(stub.ref())))
              .filter(component -> Stage.of(component.gvk()).mayRunPods())
              .flatMap(component -> attempts.liveStateOf(component).stream())
              .filter(live -> !live.isBeingDeleted())
              .toList();
      DeletePolicy guard = ComponentRemoval.guard(settings, owner, lists);
      keptWorkloads =
          List.copyOf(Deleter.wouldKeep(settings.cluster, workloads, staying, guard).keySet());
    }
    return keptWorkloads;
  }

  /** A cluster-scoped object is the same one, whatever namespace it names. */
  private boolean isDeclared(ObjectRef ref) {
    return order.positionOf(ref).isPresent()
        || (components.stream()
                .anyMatch(
                    component ->
                        component.ref().name().equals(ref.name())
                            && component.ref().gvk().groupKind().equals(ref.gvk().groupKind()))
            && settings
                .cluster
                .typeInAnyVersion(ref.gvk())
                .filter(ResourceType::isNamespaced)
                .isEmpty());
  }
}
