package io.kubedyn.reconcile;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.Optional;

/** What a {@link Reconciler} has been told. */
final class ReconcileSettings extends Settings<ReconcileSettings> {
  final Cluster cluster;
  String fieldManager = "kubedyn-reconciler";
  Readiness readiness = Readiness.standard();
  Duration retryAfter = Duration.ofSeconds(5);
  Duration recheckKindsAfter = Duration.ofSeconds(30);
  Duration timeout = Duration.ofMinutes(2);

  ReconcileSettings(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Empty if the kind is not served. An API that is unavailable is thrown. */
  Optional<ResourceType> type(GroupVersionKind gvk) {
    return cluster.mapper().find(gvk, recheckKindsAfter);
  }
}
