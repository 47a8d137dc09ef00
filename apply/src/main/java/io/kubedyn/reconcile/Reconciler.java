package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.Handle;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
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
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * Creates, updates and deletes the components of an owner, for use in an operator. The owner is
 * usually a custom resource, and its {@linkplain Component components} are the objects that it
 * should have. One call is a pass, and never waits for readiness.
 *
 * <pre>{@code
 * ReconcileResult result = reconciler.reconcile(website, List.of(settings, web));
 * reconciler.writeStatus(result);
 * result.requeueAfter().ifPresent(delay -> queue.addAfter(key, delay));
 * }</pre>
 *
 * <p>Each configuration method returns a new {@code Reconciler}; this one is not changed. A
 * reconciler keeps no state between passes, other than in its cache.
 */
public final class Reconciler implements Handle {
  final ReconcileSettings settings;

  Reconciler(ReconcileSettings settings) {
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
  @CheckReturnValue
  public Reconciler fieldManager(String name) {
    return with(s -> s.fieldManager = Names.checkFieldManager(name));
  }

  /**
   * Sets the rules that decide whether a component is ready; {@link Readiness#standard()} by
   * default.
   */
  @CheckReturnValue
  public Reconciler readiness(Readiness readiness) {
    return with(s -> s.readiness = requireNonNull(readiness, "readiness"));
  }

  /**
   * Sets the {@linkplain ReconcileResult#requeueAfter() delay until the next pass} while something
   * is not ready; 5 seconds by default.
   */
  @CheckReturnValue
  public Reconciler retryAfter(Duration delay) {
    return with(s -> s.retryAfter = Durations.positive("delay", delay));
  }

  /** Sets the delay before a kind that was not served is looked up again; 30 seconds by default. */
  @CheckReturnValue
  public Reconciler recheckKindsAfter(Duration delay) {
    return with(s -> s.recheckKindsAfter = Durations.positive("delay", delay));
  }

  /** Sets the time limit for one pass; two minutes by default. */
  @CheckReturnValue
  public Reconciler timeout(Duration timeout) {
    return with(s -> s.timeout = Durations.positive("timeout", timeout));
  }

  /**
   * Reads from a cache, so that a pass with nothing to do sends no request.
   *
   * @throws IllegalArgumentException if the cache is of another cluster
   */
  @CheckReturnValue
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
   * then the finalizer. What the guard protects stays. A component that may own claims, as any
   * custom resource may, gets no owner reference, so that the garbage collector cannot bypass the
   * guard. Such an owner gets a ConfigMap with the same finalizer, which shows how it was deleted.
   *
   * @param name a qualified name, such as {@code example.com/cleanup}
   */
  @CheckReturnValue
  public Reconciler finalizer(String name) {
    Names.checkLabelKey(name);
    return with(
        s -> {
          s.finalizer = name;
          s.finalizesOnDemand = false;
        });
  }

  /**
   * Removes the components that an owner had and no longer declares. They are recorded in an
   * annotation of the owner. PersistentVolumeClaims and other protected objects stay, unless {@link
   * #allowDataLoss()} is set.
   */
  @CheckReturnValue
  public Reconciler pruning() {
    return with(s -> s.prunes = true);
  }

  /**
   * Lets PersistentVolumeClaims and the other protected kinds be deleted: when they are disabled or
   * pruned, with their owner, and when a StatefulSet is scaled down. An object with a {@linkplain
   * io.kubedyn.apply.Applier#allowDataLoss() keep mark} is still not deleted. Components are also
   * applied with the applier's option of this name, so a CRD may drop fields that are in use.
   */
  @CheckReturnValue
  public Reconciler allowDataLoss() {
    return with(s -> s.allowDataLoss = true);
  }

  /**
   * Runs one pass. A component that fails is reported in the result, and blocks only the components
   * that depend on it.
   *
   * <p>Costs a get for each component and outside dependency, unless a {@linkplain #readingFrom
   * cache} has it, and a write for each component that is not known to be up to date. A pass that
   * changes something may also read or write the owner, and record Events. With no {@link
   * #finalizer}, a custom resource costs discovery and a list of each kind, to see whether it owns
   * data; with a cache, only when it has changed or {@link #recheckKindsAfter} has passed.
   *
   * @param owner the owner, as it was read from the server
   * @param components the objects that the owner should have, in any order
   * @return the outcome for each component, and when to run the next pass
   * @throws InvalidInputException before any write, if the owner has no UID, a component is given
   *     twice, or the dependencies form a cycle
   * @throws KubeException if the owner or its record cannot be written, or the thread is
   *     interrupted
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
                () ->
                    new Pass(
                            settings,
                            owner,
                            components.stream()
                                .map(component -> component.mappedBy(settings.cluster.models()))
                                .toList())
                        .run()));
  }

  /**
   * Runs one pass for a typed owner, with the same cost and exceptions as {@link
   * #reconcile(KubeObject, List)}.
   *
   * @param owner the owner, as it was read from the server
   * @param components the objects that the owner should have, in any order
   * @return the outcome for each component, and when to run the next pass
   */
  public ReconcileResult reconcile(KubernetesObject owner, List<Component> components) {
    return reconcile(settings.cluster.models().toObject(owner), components);
  }

  /**
   * Writes a result to its owner's {@code Ready} condition and {@code status.observedGeneration}.
   * Does nothing if the owner is gone, or its status already describes a newer generation.
   *
   * <p>Costs one get, unless a cache has the owner, and one patch if the status changes.
   *
   * @param result the result of the last pass
   * @throws InvalidInputException if the owner's kind has no status subresource
   * @throws KubeException if a request fails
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
   * @param result the result of the last pass
   * @param own changes the owner's status. A {@code Ready} condition that it sets to False or
   *     Unknown is kept. It runs again after a conflict.
   * @throws InvalidInputException if the owner's kind has no status subresource
   * @throws KubeException if a request fails
   */
  public void writeStatus(ReconcileResult result, UnaryOperator<KubeObject> own) {
    OwnerStatus.write(settings, result, own);
  }

  /**
   * With an operator's defaults: pruning, and a finalizer on each owner whose deletion needs a
   * pass.
   *
   * @param cleanUp is given an owner that is being deleted; null if there is no such step
   * @hidden
   */
  @Internal
  public Reconciler forOperator(@Nullable Consumer<KubeObject> cleanUp) {
    return with(
        s -> {
          s.prunes = true;
          s.finalizer = "kubedyn.io/components";
          s.finalizesOnDemand = true;
          s.cleanUp = cleanUp;
        });
  }

  /**
   * The result of a pass that could not be made. It records an Event.
   *
   * @hidden
   */
  @Internal
  public ReconcileResult failed(KubeObject owner, Throwable thrown) {
    return Pass.failed(
        settings,
        owner,
        Attempts.failed(
            owner,
            thrown instanceof Error ? new KubeException(thrown.toString(), thrown) : thrown));
  }

  /**
   * A pass without the user's code. It creates nothing, and removes nothing unless the owner is
   * being deleted.
   *
   * @param declared gives the components of an owner that is being deleted, and has no record of
   *     them
   * @hidden
   */
  @Internal
  public ReconcileResult hold(KubeObject owner, Supplier<List<Component>> declared) {
    return settings.isFinalizing(owner)
        ? reconcile(owner, ComponentRecord.isOn(owner) ? List.of() : declared.get())
        : new Pass(settings, owner, List.of()).hold();
  }

  private Reconciler with(Consumer<ReconcileSettings> change) {
    return new Reconciler(settings.with(change));
  }
}
