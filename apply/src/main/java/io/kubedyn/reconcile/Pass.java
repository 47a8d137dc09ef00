package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.kubedyn.apply.internal.order.Identity;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One pass: record on the owner what is to come, remove what is disabled, converge the rest, and
 * prune what is no longer declared. Each component goes in its turn, and independent ones at once.
 */
final class Pass {
  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final List<Component> components;
  private final Graph graph;
  private final AtomicReferenceArray<ComponentResult> results;
  private final List<ComponentResult> former = new ArrayList<>();

  /** Whether the owner is being deleted, and its finalizer is ours to manage. */
  private final boolean finalizing;

  private volatile boolean lacksAKind;

  Pass(ReconcileSettings settings, KubeObject owner, List<Component> components) {
    this.settings = settings;
    this.reads = new PassReads(settings, owner.ref());
    this.owner = new Owner(settings, reads, owner);
    this.components = components;
    this.graph = new Graph(components, this.owner.namespace());
    this.results = new AtomicReferenceArray<>(components.size());
    this.finalizing = settings.finalizer != null && owner.isBeingDeleted();
  }

  ReconcileResult run() {
    if (finalizing) {
      pruneFormer(List.of());
      inOrder(i -> true, graph::dependentsOf, graph::needs, this::remove);
    } else {
      recordOnOwner();
      inOrder(this::isDisabled, graph::dependentsOf, graph::needs, this::remove);
      inOrder(i -> !isDisabled(i), graph::needs, graph::dependentsOf, this::converge);
      // A pass that has failed somewhere may not have made what replaces them.
      if (declared().noneMatch(ComponentResult::isFault)) {
        pruneFormer(declared().flatMap(result -> result.object().stream()).toList());
      }
    }
    List<ComponentResult> all = Stream.concat(declared(), former.stream()).toList();
    new EventRecorder(settings, owner.object).record(all);
    if (finalizing && all.stream().allMatch(ComponentResult::isReady)) {
      owner.edit(
          live ->
              live.finalizers().contains(settings.finalizer)
                  ? live.with(
                      "metadata.finalizers",
                      live.finalizers().stream()
                          .filter(name -> !name.equals(settings.finalizer))
                          .toList())
                  : live);
    }
    reads.end();
    return new ReconcileResult(owner.object, all, requeueAfter(), finalizing);
  }

  private Stream<ComponentResult> declared() {
    return positions().map(results::get);
  }

  private Stream<Integer> positions() {
    return IntStream.range(0, components.size()).boxed();
  }

  private boolean isDisabled(int component) {
    return !components.get(component).fields.enabled;
  }

  @Nullable
  private Duration requeueAfter() {
    boolean going = owner.object.isBeingDeleted();
    // For an owner that is going, only the clean-up can still make progress.
    if (positions()
            .anyMatch(i -> !results.get(i).isReady() && (!going || finalizing || isDisabled(i)))
        || !former.stream().allMatch(ComponentResult::isReady)) {
      return settings.retryAfter;
    }
    return !going && (settings.cache == null ? lacksAKind : !reads.isWatched())
        ? settings.recheckKindsAfter
        : null;
  }

  /** One write adds the finalizer and the components' names, before any of them is created. */
  private void recordOnOwner() {
    String finalizer = settings.finalizer;
    if (finalizer == null && !settings.prunes) {
      return;
    }
    ComponentRecord coming =
        ComponentRecord.of(
            positions()
                .filter(i -> settings.prunes && !isDisabled(i))
                .map(i -> new ComponentRecord.Entry(components.get(i).ref(), graph.depthOf(i))));
    owner.edit(
        live -> {
          KubeObject recorded =
              settings.prunes ? ComponentRecord.readFrom(live).plus(coming).writeTo(live) : live;
          return finalizer == null || live.isBeingDeleted() || live.finalizers().contains(finalizer)
              ? recorded
              : recorded.with("metadata.finalizers", Settings.plus(live.finalizers(), finalizer));
        });
  }

  /**
   * Works on the chosen components. Whoever finishes the last one that another waits for goes on
   * with that.
   */
  private void inOrder(
      IntPredicate chosen,
      IntFunction<Collection<Integer>> before,
      IntFunction<Collection<Integer>> after,
      IntFunction<ComponentResult> work) {
    Map<Integer, AtomicInteger> unfinished =
        positions()
            .filter(chosen::test)
            .collect(
                toMap(
                    i -> i,
                    i ->
                        new AtomicInteger(
                            (int) before.apply(i).stream().filter(chosen::test).count())));
    runAll(
        positions()
            .filter(i -> chosen.test(i) && requireNonNull(unfinished.get(i)).get() == 0)
            .toList(),
        work,
        i ->
            after.apply(i).stream()
                .filter(
                    next ->
                        chosen.test(next)
                            && requireNonNull(unfinished.get(next)).decrementAndGet() == 0)
                .toList());
  }

  private void runAll(
      List<Integer> due, IntFunction<ComponentResult> work, IntFunction<List<Integer>> freedBy) {
    settings
        .cluster
        .connection()
        .operations()
        .forEach(
            due,
            i -> {
              results.set(i, work.apply(i));
              runAll(freedBy.apply(i), work, freedBy);
            });
  }

  private ComponentResult converge(int position) {
    Component component = components.get(position);
    return attempt(
        component.object,
        true,
        component.fields.required,
        (wanted, type) -> {
          List<String> obstacles = new ArrayList<>();
          List<KubeObject> live =
              component.fields.dependencies.stream()
                  .flatMap(dependency -> ready(dependency, obstacles::add).stream())
                  .toList();
          if (!obstacles.isEmpty()) {
            return blocked(wanted, "waiting for " + String.join("; ", obstacles));
          }
          KubeObject built =
              component.fields.build == null ? wanted : component.fields.build.apply(wanted, live);
          if (!built.ref().equals(wanted.ref())) {
            throw new InvalidInputException(
                "building " + wanted + " turned it into " + built.ref());
          }
          return new Convergence(settings, reads, owner, component, built, type).run();
        });
  }

  private ComponentResult remove(int position) {
    Component component = components.get(position);
    Optional<ComponentResult> holder =
        Stream.concat(
                graph.dependentsOf(position).stream()
                    .filter(i -> finalizing || isDisabled(i))
                    .map(results::get),
                former.stream())
            .filter(result -> !result.isReady())
            .findFirst();
    return attempt(
        component.object,
        false,
        false,
        (wanted, type) -> {
          if (holder.isPresent()) {
            return blocked(wanted, "waiting for " + holder.get().ref() + " to be gone");
          }
          if (finalizing && isOrphaning()) {
            return new ComponentResult(
                wanted,
                Outcome.SKIPPED,
                true,
                "its owner is deleted without its dependents",
                null,
                null);
          }
          ComponentRemoval removal =
              new ComponentRemoval(
                  settings,
                  reads,
                  owner,
                  wanted,
                  type,
                  finalizing ? "its owner is being deleted" : "it is disabled",
                  finalizing || graph.needs(position).stream().anyMatch(this::isDisabled));
          return finalizing ? removal.ofTerminatingOwner() : removal.ofDisabled();
        });
  }

  private boolean isOrphaning() {
    return owner.object.finalizers().contains("orphan");
  }

  /**
   * Goes from the deepest dependents down, and no further than the first depth that is not gone.
   */
  private void pruneFormer(List<KubeObject> staying) {
    if (!settings.prunes || isOrphaning()) {
      return;
    }
    Set<Identity> gone = new HashSet<>();
    Map<Integer, List<ComponentRecord.Entry>> byDepth =
        ComponentRecord.readFrom(owner.object).entries().values().stream()
            .filter(entry -> !isDeclared(entry.ref()))
            .collect(groupingBy(entry -> -entry.depth(), TreeMap::new, Collectors.toList()));
    for (List<ComponentRecord.Entry> entries : byDepth.values()) {
      if (!former.stream().allMatch(ComponentResult::isReady)) {
        break;
      }
      for (ComponentRecord.Entry entry : entries) {
        ObjectRef ref = entry.ref();
        KubeObject stub = KubeObject.of(ref.gvk().apiVersion(), ref.gvk().kind(), ref.name());
        ComponentResult result =
            attempt(
                ref.namespace().map(stub::withNamespace).orElse(stub),
                false,
                false,
                (wanted, type) ->
                    new ComponentRemoval(
                            settings, reads, owner, wanted, type, "it is no longer declared", true)
                        .ofFormer(staying));
        former.add(result);
        if (result.isReady() && result.object().isEmpty()) {
          gone.add(Identity.of(ref));
        }
      }
    }
    // A newer version of the owner may have declared them again.
    if (!gone.isEmpty()) {
      owner.edit(
          live ->
              live.generation().equals(owner.object.generation())
                  ? ComponentRecord.readFrom(live).without(gone).writeTo(live)
                  : live);
    }
  }

  /** A cluster-scoped object is the same one, whatever namespace it names. */
  private boolean isDeclared(ObjectRef ref) {
    return graph.positionOf(ref).isPresent()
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

  /** Places an object, works on it, and turns what is thrown into its result. */
  private ComponentResult attempt(
      KubeObject object,
      boolean wanted,
      boolean required,
      BiFunction<KubeObject, ResourceType, ComponentResult> work) {
    KubeObject placed = object;
    try {
      // That its version is not served does not make an object gone.
      ResourceType type =
          reads
              .type(object.gvk())
              .or(() -> wanted ? Optional.empty() : settings.cluster.typeInAnyVersion(object.gvk()))
              .orElseThrow(() -> new KindNotServedException(object.gvk() + " is not served"));
      placed = placed(object, type);
      return work.apply(
          type.gvk().equals(object.gvk())
              ? placed
              : placed.with("apiVersion", type.gvk().apiVersion()),
          type);
    } catch (KindNotServedException e) {
      return notServed(placed, wanted, required);
    } catch (Throwable thrown) {
      RuntimeException e = Failures.unchecked(placed.toString(), thrown);
      if (e instanceof CancelledException) {
        throw e;
      }
      return new ComponentResult(
          placed,
          Outcome.FAILED,
          false,
          e instanceof KubeException ? String.valueOf(e.getMessage()) : e.toString(),
          null,
          e);
    }
  }

  private ComponentResult notServed(KubeObject object, boolean wanted, boolean required) {
    String reason = "its kind, " + object.gvk() + ", is not served";
    String group = object.gvk().group();
    // No CRD can ever define a kind in these groups.
    if (wanted && (BuiltInKinds.isGroup(group) || !group.contains("."))) {
      KubeException failure =
          new KindNotServedException(reason + "; fix its spelling or its version");
      return new ComponentResult(
          object, Outcome.FAILED, false, String.valueOf(failure.getMessage()), null, failure);
    }
    if (wanted) {
      lacksAKind = true;
    }
    return required
        ? blocked(object, reason)
        : new ComponentResult(object, Outcome.SKIPPED, true, reason, null, null);
  }

  private KubeObject placed(KubeObject object, ResourceType type) {
    return type.isNamespaced()
        ? object.withNamespace(object.namespace().orElse(owner.namespace()))
        : object.without("metadata.namespace");
  }

  /** A dependency's live object if it is there and ready. Otherwise says why not. */
  private Optional<KubeObject> ready(Component.Dependency dependency, Consumer<String> obstacles) {
    Integer position = graph.positionOf(dependency.ref()).orElse(null);
    ComponentResult sibling = position == null ? null : results.get(position);
    if (position != null
        && sibling != null
        && (sibling.object().isEmpty() || dependency.readiness().isEmpty())) {
      Component.Fields fields = components.get(position).fields;
      boolean hasRun = fields.runsOnce && fields.enabled;
      if (sibling.isReady() && (hasRun || sibling.object().isPresent())) {
        return sibling.object().or(() -> Optional.of(components.get(position).object));
      }
      obstacles.accept(sibling.ref() + ": " + sibling.reason());
      return Optional.empty();
    }
    Optional<KubeObject> live = sibling != null ? sibling.object() : read(dependency.ref());
    Assessment assessment =
        live.map(object -> settings.assess(dependency.readiness().orElse(null), object))
            .orElse(Assessment.inProgress("it does not exist"));
    if (assessment.state() != State.CURRENT) {
      obstacles.accept(
          live.map(KubeObject::ref).orElse(dependency.ref()) + ": " + assessment.reason());
    }
    return live;
  }

  private Optional<KubeObject> read(ObjectRef ref) {
    try {
      return reads
          .type(ref.gvk())
          .flatMap(
              type -> {
                ObjectRef placed =
                    ObjectRef.of(
                        ref.gvk(),
                        type.isNamespaced() ? ref.namespace().orElse(owner.namespace()) : "",
                        ref.name());
                return reads.outsider(
                    ResourceClient.of(settings.cluster.connection(), type).beside(placed), placed);
              });
    } catch (KindNotServedException removedMeanwhile) {
      return Optional.empty();
    }
  }

  private static ComponentResult blocked(KubeObject object, String reason) {
    return new ComponentResult(object, Outcome.BLOCKED, false, reason, null, null);
  }
}
