package io.kubedyn.reconcile;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.State;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One pass: each component in its turn, and independent ones at once. */
final class Pass {
  private final ReconcileSettings settings;
  private final Owner owner;
  private final List<Component> components;
  private final Graph graph;
  private final EventRecorder events;
  private final AtomicReferenceArray<ComponentResult> results;
  private final List<AtomicInteger> unfinishedNeeds;
  private volatile boolean lacksAKind;

  Pass(ReconcileSettings settings, KubeObject owner, List<Component> components) {
    this.settings = settings;
    this.owner = new Owner(settings.cluster, owner);
    this.components = components;
    this.graph = new Graph(components, this.owner.namespace());
    this.events = new EventRecorder(settings, owner);
    this.results = new AtomicReferenceArray<>(components.size());
    this.unfinishedNeeds =
        IntStream.range(0, components.size())
            .mapToObj(i -> new AtomicInteger(graph.needs(i).size()))
            .toList();
  }

  ReconcileResult run() {
    runAll(
        IntStream.range(0, components.size())
            .filter(i -> graph.needs(i).isEmpty())
            .boxed()
            .toList());
    List<ComponentResult> all =
        IntStream.range(0, components.size()).mapToObj(results::get).toList();
    events.record(all);
    Duration again = null;
    // For an owner that is going, only the clean-up can still make progress.
    Predicate<Integer> pending =
        i ->
            !all.get(i).isReady()
                && !(owner.object.isBeingDeleted() && components.get(i).fields.enabled);
    if (IntStream.range(0, all.size()).boxed().anyMatch(pending)) {
      again = settings.retryAfter;
    } else if (!owner.object.isBeingDeleted() && lacksAKind) {
      again = settings.recheckKindsAfter;
    }
    return new ReconcileResult(owner.object, all, again);
  }

  /**
   * Whoever finishes a component's last dependency goes on with it, so no thread waits its turn.
   */
  private void runAll(List<Integer> due) {
    settings
        .cluster
        .connection()
        .operations()
        .forEach(
            due,
            i -> {
              results.set(i, attempt(components.get(i)));
              runAll(
                  graph.dependentsOf(i).stream()
                      .filter(next -> unfinishedNeeds.get(next).decrementAndGet() == 0)
                      .toList());
            });
  }

  private ComponentResult attempt(Component component) {
    KubeObject wanted = component.object;
    try {
      ResourceType type =
          settings
              .type(wanted.gvk())
              .orElseThrow(
                  () -> new KindNotServedException(component.object.gvk() + " is not served"));
      wanted =
          type.isNamespaced()
              ? wanted.withNamespace(wanted.namespace().orElse(owner.namespace()))
              : wanted.without("metadata.namespace");
      List<String> obstacles =
          component.fields.enabled
              ? component.fields.dependencies.stream()
                  .flatMap(dependency -> obstacle(dependency).stream())
                  .toList()
              : List.of();
      if (!obstacles.isEmpty()) {
        return new ComponentResult(
            wanted,
            Outcome.BLOCKED,
            false,
            "waiting for " + String.join("; ", obstacles),
            null,
            null);
      }
      return new Convergence(settings, owner, component, wanted, type).run();
    } catch (KindNotServedException e) {
      if (component.fields.enabled) {
        lacksAKind = true;
      }
      return new ComponentResult(
          wanted,
          Outcome.SKIPPED,
          true,
          "its kind, " + wanted.gvk() + ", is not served",
          null,
          null);
    } catch (Throwable thrown) {
      RuntimeException e = Failures.unchecked(wanted.toString(), thrown);
      if (e instanceof CancelledException) {
        throw e;
      }
      return new ComponentResult(
          wanted,
          Outcome.FAILED,
          false,
          e instanceof KubeException ? String.valueOf(e.getMessage()) : e.toString(),
          null,
          e);
    }
  }

  /** What keeps a dependency from being there and ready. */
  private Optional<String> obstacle(Component.Dependency dependency) {
    ComponentResult sibling = graph.positionOf(dependency.ref()).map(results::get).orElse(null);
    if (sibling != null && (sibling.object().isEmpty() || dependency.readiness().isEmpty())) {
      return sibling.object().isPresent() && sibling.isReady()
          ? Optional.empty()
          : Optional.of(sibling.ref() + ": " + sibling.reason());
    }
    Optional<KubeObject> live = sibling != null ? sibling.object() : read(dependency.ref());
    if (live.isEmpty()) {
      return Optional.of(dependency.ref() + ": it does not exist");
    }
    Assessment assessment = settings.assess(dependency.readiness().orElse(null), live.get());
    return assessment.state() == State.CURRENT
        ? Optional.empty()
        : Optional.of(live.get().ref() + ": " + assessment.reason());
  }

  private Optional<KubeObject> read(ObjectRef ref) {
    try {
      return settings
          .type(ref.gvk())
          .flatMap(
              type ->
                  ResourceClient.of(
                          settings.cluster.connection().withNamespace(owner.namespace()), type)
                      .beside(ref)
                      .get(ref.name()));
    } catch (KindNotServedException removedMeanwhile) {
      return Optional.empty();
    }
  }
}
