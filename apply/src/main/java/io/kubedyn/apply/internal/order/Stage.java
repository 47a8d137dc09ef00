package io.kubedyn.apply.internal.order;

import io.kubedyn.core.GroupVersionKind;
import java.util.Set;

/** The order in which a set is applied: each stage holds what the later ones need. */
public enum Stage {
  FOUNDATIONS("namespaces and CRDs"),
  POLICIES("classes, quotas, accounts and roles"),
  CONFIGURATION("bindings, configuration, claims and Services"),
  WORKLOADS("workloads"),
  CUSTOM_RESOURCES("custom resources"),
  /** Late, because these intercept requests, and their backends are among the workloads. */
  EXTENSIONS("APIServices and webhooks"),
  AGGREGATED("objects of the set's own APIServices");

  private static final Set<String> BUILT_IN_GROUPS =
      Set.of(
          "",
          "admissionregistration.k8s.io",
          "apiextensions.k8s.io",
          "apiregistration.k8s.io",
          "apps",
          "autoscaling",
          "batch",
          "certificates.k8s.io",
          "coordination.k8s.io",
          "discovery.k8s.io",
          "events.k8s.io",
          "flowcontrol.apiserver.k8s.io",
          "networking.k8s.io",
          "node.k8s.io",
          "policy",
          "rbac.authorization.k8s.io",
          "resource.k8s.io",
          "scheduling.k8s.io",
          "storage.k8s.io");

  public final String description;

  Stage(String description) {
    this.description = description;
  }

  /** The stage of a kind that no APIService of the same set serves. */
  public static Stage of(GroupVersionKind gvk) {
    if (!BUILT_IN_GROUPS.contains(gvk.group())) {
      return CUSTOM_RESOURCES;
    }
    if (gvk.group().equals("admissionregistration.k8s.io")) {
      return EXTENSIONS;
    }
    return switch (gvk.kind()) {
      case "Namespace", "CustomResourceDefinition" -> FOUNDATIONS;
      case "ClusterRole",
          "CSIDriver",
          "LimitRange",
          "PriorityLevelConfiguration",
          "ResourceQuota",
          "Role",
          "ServiceAccount" ->
          POLICIES;
      case "CronJob",
          "DaemonSet",
          "Deployment",
          "HorizontalPodAutoscaler",
          "Ingress",
          "Job",
          "Pod",
          "ReplicaSet",
          "ReplicationController",
          "StatefulSet" ->
          WORKLOADS;
      case "APIService" -> EXTENSIONS;
      default -> gvk.kind().endsWith("Class") ? POLICIES : CONFIGURATION;
    };
  }
}
