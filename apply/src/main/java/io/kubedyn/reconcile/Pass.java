package io.kubedyn.reconcile;

import io.kubedyn.apply.Applier;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.order.Dag;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One pass: record on the owner what is to come, converge what is wanted, and tear down the rest.
 * Each component goes in its turn, and independent ones at once.
 */
final class Pass {
  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final List<Component> components;
  private final ComponentOrder order;
  private final AtomicReferenceArray<ComponentResult> results;
  private final Attempts attempts;
  private final ComponentRecord record;

  /** The components that are declared or recorded. */
  private final List<KubeObject> known;

  private final Finalization finalization;
  private final Teardown teardown;

  Pass(ReconcileSettings settings, KubeObject owner, List<Component> components) {
    this.settings = settings;
    this.reads = new PassReads(settings, owner.ref());
    this.owner = new Owner(settings, reads, owner);
    this.components = components;
    components.forEach(component -> component.fields.applier(Applier.on(settings.cluster)));
    this.order = new ComponentOrder(components, this.owner.namespace());
    this.results = new AtomicReferenceArray<>(components.size());
    this.attempts = new Attempts(settings, reads, this.owner);
    this.record =
        settings.prunes
            ? reads.record(owner, !components.isEmpty())
            : ComponentRecord.of(Stream.empty());
    this.known =
        Stream.concat(
                components.stream().map(component -> component.object), record.stubs().stream())
            .toList();
    OrphanDetector orphans = new OrphanDetector(settings, this.owner, attempts, known);
    this.finalization = new Finalization(settings, reads, this.owner, orphans);
    this.teardown =
        new Teardown(settings, reads, this.owner, attempts, orphans, components, order, record);
  }

  ReconcileResult run() {
    List<Integer> wanted = positions().filter(i -> !teardown.removes(i)).toList();
    prepare(wanted);
    // It comes first, as it may need a component, such as the Secret with its credentials.
    Optional<ComponentResult> unclean =
        teardown.finalizing ? finalization.cleanUp() : Optional.empty();
    if (unclean.isPresent()) {
      return failed(settings, owner.object, unclean.get());
    }
    Dag<Integer>.Walk walk = new Dag<>(wanted, order.graph::needsOf).walk();
    convergeAll(walk.first(), walk);
    teardown.run(wanted.stream().map(results::get).toList());
    positions().filter(teardown::removes).forEach(i -> results.set(i, teardown.resultOf(i)));
    List<ComponentResult> all =
        Stream.concat(positions().map(results::get), teardown.former().stream()).toList();
    if (!teardown.finalizing) {
      finalization.noteWritten(
          wanted.stream().flatMap(i -> results.get(i).object().stream()).toList());
    }
    all.stream()
        .filter(
            result ->
                result.object().isPresent()
                    || result.isFault()
                    || result.outcome() == ComponentResult.Outcome.BLOCKED)
        .forEach(result -> protect(ComponentRecord.stub(result.ref()), result.object()));
    new EventRecorder(settings, owner.object).record(all);
    if (teardown.finalizing && all.stream().allMatch(ComponentResult::isReady)) {
      finalization.finish();
    }
    reads.rememberRecord(owner.latest());
    reads.end();
    return new ReconcileResult(owner.object, all, requeueAfter(), teardown.finalizing);
  }

  /**
   * What is due although the components are not known: the owner's marks, and the keep marks of
   * those that it had.
   */
  ReconcileResult hold() {
    prepare(List.of());
    record.stubs().forEach(component -> protect(component, Optional.empty()));
    return new ReconcileResult(owner.latest(), List.of(), null, false);
  }

  /** The result of a pass that could not be made. */
  static ReconcileResult failed(
      ReconcileSettings settings, KubeObject owner, ComponentResult failure) {
    new EventRecorder(settings, owner).record(List.of(failure));
    return new ReconcileResult(owner, List.of(failure), settings.retryAfter, false);
  }

  /**
   * Whoever finishes a component's last dependency goes on with it, so no thread waits its turn.
   */
  private void convergeAll(List<Integer> due, Dag<Integer>.Walk walk) {
    settings
        .cluster
        .connection()
        .operations()
        .forEach(
            due,
            i -> {
              results.set(i, converge(i));
              convergeAll(walk.finish(i), walk);
            });
  }

  private Stream<Integer> positions() {
    return IntStream.range(0, components.size()).boxed();
  }

  @Nullable
  private Duration requeueAfter() {
    boolean going = owner.object.isBeingDeleted();
    // For an owner that is going, only the clean-up can still make progress.
    if (positions().anyMatch(i -> !results.get(i).isReady() && (!going || teardown.removes(i)))
        || !teardown.former().stream().allMatch(ComponentResult::isReady)
        || (!going && finalization.needsRetry())) {
      return settings.retryAfter;
    }
    return !going && (settings.cache == null ? attempts.lacksAKind() : !reads.isWatched())
        ? settings.recheckKindsAfter
        : null;
  }

  private void prepare(List<Integer> wanted) {
    try {
      if (!teardown.finalizing) {
        recordOnOwner(wanted);
      }
    } catch (StatusException | UnavailableException e) {
      // The pass ends here, but a keep mark must still take effect.
      known.forEach(component -> protect(component, Optional.empty()));
      throw e;
    }
  }

  /** One write adds the finalizer and the components' names, before any of them is created. */
  private void recordOnOwner(List<Integer> wanted) {
    ComponentRecord coming =
        ComponentRecord.of(
            wanted.stream()
                .filter(i -> settings.prunes)
                .map(i -> new ComponentRecord.Entry(components.get(i).ref(), teardown.depthOf(i))));
    finalization.prepare(
        wanted.stream().map(i -> components.get(i).object).toList(),
        positions().filter(teardown::removes).map(i -> components.get(i).object).toList(),
        record.plus(coming),
        live ->
            settings.prunes
                ? (ComponentRecord.isOn(live) ? ComponentRecord.readFrom(live) : record)
                    .plus(coming)
                    .writeTo(live)
                : live);
  }

  /** A keep mark must take effect also on a component that the pass has not written. */
  private void protect(KubeObject component, Optional<KubeObject> atHand) {
    var unused =
        attempts.attempt(
            component,
            false,
            false,
            (placed, type) -> {
              ResourceClient client =
                  ResourceClient.of(settings.cluster.connection(), type)
                      .beside(placed.ref())
                      .fieldManager(settings.fieldManager);
              atHand
                  .or(() -> reads.component(client, placed))
                  .filter(owner.marks::isEndangered)
                  .ifPresent(
                      live ->
                          reads.writing(
                              live.ref(),
                              () ->
                                  Edits.untilWritten(
                                      settings.cluster.connection(),
                                      client,
                                      live.name(),
                                      now ->
                                          owner.marks.isEndangered(now)
                                              ? owner.marks.withoutReference(now)
                                              : now),
                              Optional::of));
              return Attempts.blocked(placed, "it was not written");
            });
  }

  private ComponentResult converge(int position) {
    Component component = components.get(position);
    return attempts.attempt(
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
            return Attempts.blocked(wanted, "waiting for " + String.join("; ", obstacles));
          }
          KubeObject built =
              component.fields.build == null
                  ? wanted
                  : component.fields.build.apply(wanted, live).mappedBy(settings.cluster.models());
          if (!built.ref().equals(wanted.ref())) {
            throw new InvalidInputException(
                "building " + wanted + " turned it into " + built.ref());
          }
          return new Convergence(settings, reads, owner, component, built, type, components).run();
        });
  }

  /** A dependency's live object if it is there and ready. Otherwise says why not. */
  private Optional<KubeObject> ready(Component.Dependency dependency, Consumer<String> obstacles) {
    Integer position = order.positionOf(dependency.ref()).orElse(null);
    if (position != null && teardown.removes(position)) {
      obstacles.accept(dependency.ref() + ": it is disabled");
      return Optional.empty();
    }
    ComponentResult sibling = position == null ? null : results.get(position);
    if (position != null
        && sibling != null
        && (sibling.object().isEmpty() || dependency.readiness().isEmpty())) {
      boolean hasRun = components.get(position).fields.runsOnce;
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
}
