package io.kubedyn.operator;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.GoneOwners;
import io.kubedyn.reconcile.ReconcileCache;
import io.kubedyn.reconcile.ReconcileResult;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The cache and the passes of one controller. */
final class ControlLoop<T> implements AutoCloseable {
  /** Only objects with this label are cached. */
  private static final String COMPONENT_LABEL = "kubedyn.io/component";

  /** Most owners are ready or further on by then, which saves a write of their status. */
  private static final Duration PROGRESS_DELAY = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final Controller.Fields<T> controller;
  private final boolean hasStatus;
  private final Reconciler reconciler;
  private final ReconcileCache cache;
  private final GoneOwners goneOwners;
  private final Map<ObjectRef, Deadline> progressDue = new ConcurrentHashMap<>();

  /** Starts the cache. */
  ControlLoop(
      Cluster cluster,
      Controller<T> given,
      Readiness readiness,
      UnaryOperator<ReconcileCache.Builder> scope,
      Consumer<ObjectRef> toReconcile) {
    this.cluster = cluster;
    this.controller = given.fields;
    this.hasStatus = writesStatus(cluster, controller.kind);
    if (!hasStatus && controller.status != null) {
      throw new InvalidInputException(
          controller.kind
              + (BuiltInKinds.isGroup(controller.kind.group())
                  ? " gets its status from Kubernetes; leave out status()"
                  : " has no status subresource; add it to the CRD, or leave out status()"));
    }
    Consumer<? super T> cleanUp = controller.cleanUp;
    Reconciler configured =
        controller.reconciler.apply(
            Reconciler.on(cluster)
                .readiness(readiness)
                .forOperator(cleanUp == null ? null : owner -> cleanUp.accept(typed(owner))));
    ReconcileCache.Builder builder =
        scope
            .apply(ReconcileCache.forOwners(controller.kind))
            .selectingOwners(controller.owners)
            .labellingComponents(COMPONENT_LABEL, "true");
    for (Map.Entry<GroupVersionKind, BiPredicate<? super T, KubeObject>> watched :
        controller.watched) {
      builder =
          builder.watching(
              watched.getKey(), (owner, object) -> watched.getValue().test(typed(owner), object));
    }
    this.cache = builder.start(cluster, toReconcile);
    this.reconciler = configured.readingFrom(cache);
    this.goneOwners = new GoneOwners(reconciler);
  }

  /**
   * The status of a built-in kind is Kubernetes' own, as is the Ready condition of a pod or node.
   */
  static boolean writesStatus(Cluster cluster, GroupVersionKind kind) {
    return cluster.mapper().resolve(kind).subresources().contains("status")
        && !BuiltInKinds.isGroup(kind.group());
  }

  /**
   * Returns when the next pass is due, unless something changes first. Throws if the pass had a
   * failure.
   */
  Optional<Duration> pass(ObjectRef ref) {
    Optional<KubeObject> owner = cache.owner(ref);
    // First, since what an earlier owner of this name has left may be in the way.
    List<ReconcileResult> earlier = goneOwners.finish(ref, owner);
    if (owner.isEmpty()) {
      progressDue.remove(ref);
    }
    Optional<Duration> next = owner.flatMap(live -> passOverLiveOwner(ref, live));
    return Stream.concat(next.stream(), earlier.stream().flatMap(each -> nextAfter(each).stream()))
        .min(Comparator.naturalOrder());
  }

  private Optional<Duration> passOverLiveOwner(ObjectRef ref, KubeObject owner) {
    ReconcileResult result = reconcile(owner);
    if (hasStatus && result.isOnlyProgress()) {
      Deadline due = progressDue.computeIfAbsent(ref, unused -> Deadline.after(PROGRESS_DELAY));
      if (!due.hasPassed()) {
        return Optional.of(due.remaining());
      }
    }
    progressDue.remove(ref);
    return nextAfter(hasStatus ? writeStatus(owner, result) : result);
  }

  private static Optional<Duration> nextAfter(ReconcileResult result) {
    result.components().stream()
        .flatMap(component -> component.failure().stream())
        .findFirst()
        .ifPresent(
            failure -> {
              throw failure;
            });
    return result.requeueAfter();
  }

  boolean isCurrent() {
    return cache.isCurrent();
  }

  @Override
  public void close() {
    cache.close();
  }

  private ReconcileResult reconcile(KubeObject owner) {
    try {
      if (owner.isBeingDeleted()) {
        // The user's code is not asked again, since it may make what the clean-up has removed.
        return reconciler.hold(owner, () -> lastComponents(owner));
      }
      if (controller.cleanUp == null) {
        return reconciler.reconcile(owner, controller.components.apply(typed(owner)));
      }
      // What it makes outside the cluster must be cleaned up, even if it then throws.
      ReconcileResult held = reconciler.hold(owner, List::of);
      return cache
          .owner(owner.ref())
          .flatMap(
              live ->
                  live.finalizers().equals(owner.finalizers()) ? Optional.of(live) : reread(live))
          .filter(live -> live.uid().equals(owner.uid()) && !live.isBeingDeleted())
          .map(
              live -> {
                goneOwners.admit(live);
                return reconciler.reconcile(live, controller.components.apply(typed(live)));
              })
          .orElse(held);
    } catch (Throwable thrown) {
      ReconcileResult failure = reconciler.failed(owner, thrown);
      try {
        if (!owner.isBeingDeleted()) {
          var unused = reconciler.hold(owner, List::of);
        }
      } catch (StatusException | UnavailableException e) {
        // The status must still tell of the first failure, and the retry comes here again.
      }
      return failure;
    }
  }

  /** The server lets a delete that is already under way ignore a finalizer that was just added. */
  private Optional<KubeObject> reread(KubeObject owner) {
    return cluster.client(owner.ref()).get(owner.name());
  }

  /** An owner can be deleted even if the user's code throws. */
  private List<Component> lastComponents(KubeObject owner) {
    try {
      return controller.components.apply(typed(owner));
    } catch (Throwable thrown) {
      var unused = reconciler.failed(owner, thrown);
      return List.of();
    }
  }

  private ReconcileResult writeStatus(KubeObject owner, ReconcileResult result) {
    BiFunction<KubeObject, ReconcileResult, KubeObject> own = controller.status;
    try {
      reconciler.writeStatus(result, live -> own == null ? live : own.apply(live, result));
      return result;
    } catch (UnavailableException | DeadlineException e) {
      throw e;
    } catch (Throwable thrown) {
      // The first failure is the likely cause of this one.
      ReconcileResult failure =
          result.components().stream().anyMatch(component -> component.failure().isPresent())
              ? result
              : reconciler.failed(owner, thrown);
      reconciler.writeStatus(failure);
      return failure;
    }
  }

  private T typed(KubeObject owner) {
    return controller.model.isInstance(owner)
        ? controller.model.cast(owner)
        : cluster.models().toModel(owner, controller.model);
  }
}
