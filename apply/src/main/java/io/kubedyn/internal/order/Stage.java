package io.kubedyn.internal.order;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.internal.builtin.BuiltInKinds;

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

  public final String description;

  Stage(String description) {
    this.description = description;
  }

  public boolean mayRunPods() {
    return this == WORKLOADS || this == CUSTOM_RESOURCES;
  }

  /** The stage of a kind that no APIService of the same set serves. */
  public static Stage of(GroupVersionKind gvk) {
    // A migration may need the conversion webhook among the workloads.
    if (!BuiltInKinds.isGroup(gvk.group()) || gvk.kind().equals("StorageVersionMigration")) {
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
