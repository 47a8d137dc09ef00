package io.kubedyn.delete.internal.guard;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Stage;
import java.util.Optional;
import java.util.Set;

/** The order of a removal: an apply's stages backwards, but with the caller's rights at the end. */
public enum RemovalStep {
  AGGREGATED(Stage.AGGREGATED.description),
  EXTENSIONS(Stage.EXTENSIONS.description),
  CUSTOM_RESOURCES(Stage.CUSTOM_RESOURCES.description),

  /** Before the workloads, since one of those may be the controller that removes the finalizers. */
  FINALIZED("objects with finalizers"),
  WORKLOADS(Stage.WORKLOADS.description),
  CONFIGURATION("configuration, claims and Services"),
  POLICIES("classes and quotas"),
  CRDS("CRDs"),
  NAMESPACED_ACCESS("accounts, roles and bindings"),
  NAMESPACES("namespaces"),
  CLUSTER_ACCESS("cluster roles and their bindings"),
  /** After these, the caller may be unable to do anything, or to find the set again. */
  LAST("what the caller and the set's parent depend on");

  public final String description;

  RemovalStep(String description) {
    this.description = description;
  }

  /**
   * The step of a kind.
   *
   * @param aggregatedGroups the groups whose APIServices are being removed too
   */
  static RemovalStep of(GroupVersionKind gvk, Set<String> aggregatedGroups) {
    if (gvk.group().equals(CallerAccess.RBAC) || gvk.groupKind().equals("ServiceAccount")) {
      return gvk.kind().startsWith("Cluster") ? CLUSTER_ACCESS : NAMESPACED_ACCESS;
    }
    return switch (Stage.of(gvk)) {
      case FOUNDATIONS -> gvk.kind().equals(Protection.NAMESPACE) ? NAMESPACES : CRDS;
      case POLICIES -> POLICIES;
      case CONFIGURATION -> CONFIGURATION;
      case WORKLOADS -> WORKLOADS;
      case EXTENSIONS -> EXTENSIONS;
      case CUSTOM_RESOURCES, AGGREGATED ->
          aggregatedGroups.contains(gvk.group()) ? AGGREGATED : CUSTOM_RESOURCES;
    };
  }

  /** The group that an APIService serves. Its name says so, which a metadata-only read also has. */
  static Optional<String> groupServedBy(KubeObject object) {
    return object.gvk().groupKind().equals(Bundle.API_SERVICE)
        ? Optional.of(object.name().substring(object.name().indexOf('.') + 1))
        : Optional.empty();
  }
}
