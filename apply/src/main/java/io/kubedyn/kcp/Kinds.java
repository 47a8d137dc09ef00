package io.kubedyn.kcp;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.ResourceType;
import java.util.Locale;

/** The kinds that this package knows, in the versions that it reads. */
final class Kinds {
  static final ResourceType WORKSPACE = type("tenancy.kcp.io/v1alpha1", "Workspace");
  static final ResourceType LOGICAL_CLUSTER = type("core.kcp.io/v1alpha1", "LogicalCluster");
  static final ResourceType SCHEMA = type("apis.kcp.io/v1alpha1", "APIResourceSchema");
  static final ResourceType EXPORT = type("apis.kcp.io/v1alpha1", "APIExport");
  static final ResourceType BINDING = type("apis.kcp.io/v1alpha1", "APIBinding");
  static final ResourceType REVIEW = type("authentication.k8s.io/v1", "SelfSubjectReview");

  /** The field of a Workspace that names its logical cluster. */
  static final String CLUSTER_FIELD = "spec.cluster";

  private Kinds() {}

  private static ResourceType type(String apiVersion, String kind) {
    return ResourceType.clusterScoped(
        GroupVersionKind.of(apiVersion, kind), kind.toLowerCase(Locale.ROOT) + "s");
  }
}
