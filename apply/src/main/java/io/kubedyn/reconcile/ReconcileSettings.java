package io.kubedyn.reconcile;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** What a {@link Reconciler} has been told. */
final class ReconcileSettings extends Settings<ReconcileSettings> {
  final Cluster cluster;
  String fieldManager = "kubedyn-reconciler";
  Readiness readiness = Readiness.standard();
  Duration retryAfter = Duration.ofSeconds(5);
  Duration recheckKindsAfter = Duration.ofSeconds(30);
  Duration timeout = Duration.ofMinutes(2);
  @Nullable ReconcileCache cache;
  @Nullable String finalizer;

  /**
   * Whether an owner goes without the finalizer if it has nothing to clean up, and either has no
   * component or, with data loss allowed, only those that the garbage collector deletes.
   */
  boolean finalizesOnDemand;

  @Nullable Consumer<KubeObject> cleanUp;

  /** Whether the pass is over an owner of which only the record is left. */
  boolean ownerIsGone;

  boolean prunes;
  boolean allowDataLoss;

  ReconcileSettings(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Whether an owner is being deleted, and its finalizer is ours to manage. */
  boolean isFinalizing(KubeObject owner) {
    return finalizer != null
        && owner.isBeingDeleted()
        && (!finalizesOnDemand || owner.finalizers().contains(finalizer));
  }

  Protection protection(KeepMarks.Purpose purpose) {
    return new Protection(purpose, allowDataLoss, List.of());
  }

  Assessment assess(@Nullable Readiness own, KubeObject object) {
    return cluster.waiter().evidence().assess(own == null ? readiness : own, object);
  }

  /** The labels that every component gets. */
  Map<String, String> labels() {
    return cache == null ? Map.of() : cache.stores.scope.componentLabels();
  }
}
