package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.wait.readiness.Readiness;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Converges an owner's components in one pass, which never waits for readiness.
 *
 * <pre>{@code
 * ReconcileResult result = reconciler.reconcile(website, List.of(settings, web));
 * reconciler.writeStatus(result);
 * result.requeueAfter().ifPresent(delay -> queue.addAfter(key, delay));
 * }</pre>
 *
 * <p>Adjectives return a new reconciler. It keeps no state between passes, other than in its cache.
 */
public final class Reconciler {
  private final ReconcileSettings settings;

  private Reconciler(ReconcileSettings settings) {
    this.settings = settings;
  }

  /**
   * A reconciler for a target, with the default settings.
   *
   * @hidden
   */
  @Internal
  public static Reconciler on(Cluster cluster) {
    return new Reconciler(new ReconcileSettings(cluster));
  }

  /**
   * The manager of the components' fields, and the source of the Events; {@code kubedyn-reconciler}
   * by default.
   */
  public Reconciler fieldManager(String name) {
    return with(s -> s.fieldManager = Names.checkFieldManager(name));
  }

  /** What ready means; {@link Readiness#standard()} by default. */
  public Reconciler readiness(Readiness readiness) {
    return with(s -> s.readiness = requireNonNull(readiness, "readiness"));
  }

  /** When to come back while something is not ready; 5 seconds by default. */
  public Reconciler retryAfter(Duration delay) {
    return with(s -> s.retryAfter = Durations.positive("delay", delay));
  }

  /** How long a kind that is not served is believed to stay so; 30 seconds by default. */
  public Reconciler recheckKindsAfter(Duration delay) {
    return with(s -> s.recheckKindsAfter = Durations.positive("delay", delay));
  }

  /** The time for one pass; two minutes by default. */
  public Reconciler timeout(Duration timeout) {
    return with(s -> s.timeout = Durations.positive("timeout", timeout));
  }

  /**
   * Reads from a cache, so that a pass with nothing to do sends no request.
   *
   * @throws IllegalArgumentException if the cache is of another cluster
   */
  public Reconciler readingFrom(ReconcileCache cache) {
    if (!cache.stores.cluster.equals(settings.cluster)) {
      throw new IllegalArgumentException(
          "the cache was started on another cluster than the reconciler's");
    }
    return with(s -> s.cache = cache);
  }

  /**
   * Manages this finalizer on each owner. A pass adds it before it creates anything. Once the owner
   * is being deleted, passes remove its components in the reverse order of their dependencies, and
   * then the finalizer.
   *
   * @param name a qualified name, such as {@code example.com/cleanup}
   */
  public Reconciler finalizer(String name) {
    Names.checkLabelKey(name);
    return with(s -> s.finalizer = name);
  }

  /**
   * Removes the components that an owner had and no longer declares. They are recorded in an
   * annotation of the owner. Claims and other protected objects stay, unless {@link
   * #allowDataLoss()} is set.
   */
  public Reconciler pruning() {
    return with(s -> s.prunes = true);
  }

  /**
   * Lets {@link #pruning()} delete claims and the other protected kinds. Objects with a keep mark
   * still stay.
   */
  public Reconciler allowDataLoss() {
    return with(s -> s.allowDataLoss = true);
  }

  /**
   * Makes one pass. A component that fails is reported in the result, and holds up only those that
   * depend on it.
   *
   * @param owner as it was read from the server
   * @throws InvalidInputException before any write, if the owner has no UID, a component is given
   *     twice, or the dependencies form a cycle
   */
  public ReconcileResult reconcile(KubeObject owner, List<Component> components) {
    if (owner.uid().isEmpty()) {
      throw new InvalidInputException(
          owner + " has no UID; reconcile the owner as it was read from the server");
    }
    Operations operations = settings.cluster.connection().operations();
    return operations.run(
        "reconcile",
        owner.ref().toString(),
        () ->
            operations.within(
                Deadline.after(settings.timeout),
                () -> new Pass(settings, owner, List.copyOf(components)).run()));
  }

  /** As {@link #reconcile(KubeObject, List)}, for a typed owner. */
  public ReconcileResult reconcile(KubernetesObject owner, List<Component> components) {
    return reconcile(settings.cluster.models().toObject(owner), components);
  }

  /**
   * Writes a result to its owner's {@code Ready} condition and {@code status.observedGeneration},
   * if that changes them. Does nothing if the owner is gone.
   *
   * @throws InvalidInputException if the owner's kind has no status subresource
   */
  public void writeStatus(ReconcileResult result) {
    writeStatus(result, UnaryOperator.identity());
  }

  /**
   * As {@link #writeStatus(ReconcileResult)}, with fields and conditions of your own in the same
   * write.
   *
   * <pre>{@code
   * reconciler.writeStatus(result, owner -> owner.with("status.url", url));
   * }</pre>
   *
   * @param result of the last pass
   * @param own changes the owner's status. It runs again after a conflict.
   */
  public void writeStatus(ReconcileResult result, UnaryOperator<KubeObject> own) {
    OwnerStatus.write(settings, result, own);
  }

  private Reconciler with(Consumer<ReconcileSettings> change) {
    return new Reconciler(settings.with(change));
  }
}
