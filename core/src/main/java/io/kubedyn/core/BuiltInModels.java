package io.kubedyn.core;

import io.kubernetes.client.common.KubernetesObject;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the kind of an official model from its class, since the models do not carry it. */
final class BuiltInModels {
  private static final String PACKAGE = "io.kubernetes.client.openapi.models";
  private static final Pattern CLASS_NAME =
      Pattern.compile("([A-Z][a-z]+)?(V\\d+(?:(?:alpha|beta)\\d+)?)([A-Z]\\w*)");

  /** Kinds by group. A kind that is not here is in the core group. */
  private static final Map<String, String> KINDS =
      Map.ofEntries(
          Map.entry(
              "admissionregistration.k8s.io",
              "(Mutating|Validating)(WebhookConfiguration|AdmissionPolicy(Binding)?)"),
          Map.entry("apiextensions.k8s.io", "CustomResourceDefinition"),
          Map.entry("apiregistration.k8s.io", "APIService"),
          Map.entry("apps", "ControllerRevision|DaemonSet|Deployment|ReplicaSet|StatefulSet"),
          Map.entry("authentication.k8s.io", "SelfSubjectReview|TokenRequest|TokenReview"),
          Map.entry(
              "authorization.k8s.io", "(Local|Self)?SubjectAccessReview|SelfSubjectRulesReview"),
          Map.entry("autoscaling", "HorizontalPodAutoscaler|Scale"),
          Map.entry("batch", "CronJob|Job"),
          Map.entry(
              "certificates.k8s.io",
              "CertificateSigningRequest|ClusterTrustBundle|PodCertificateRequest"),
          Map.entry("coordination.k8s.io", "Lease|LeaseCandidate"),
          Map.entry("discovery.k8s.io", "EndpointSlice"),
          Map.entry("flowcontrol.apiserver.k8s.io", "FlowSchema|PriorityLevelConfiguration"),
          Map.entry("internal.apiserver.k8s.io", "StorageVersion"),
          Map.entry(
              "networking.k8s.io", "IPAddress|Ingress|IngressClass|NetworkPolicy|ServiceCIDR"),
          Map.entry("node.k8s.io", "RuntimeClass"),
          Map.entry("policy", "Eviction|PodDisruptionBudget"),
          Map.entry("rbac.authorization.k8s.io", "(Cluster)?Role(Binding)?"),
          Map.entry(
              "resource.k8s.io",
              "Device(Class|TaintRule)|Resource(Claim|ClaimTemplate|Slice|PoolStatusRequest)"),
          Map.entry("scheduling.k8s.io", "PodGroup|PriorityClass|Workload"),
          Map.entry(
              "storage.k8s.io",
              "CSI(Driver|Node|StorageCapacity)|StorageClass|VolumeAttachment|VolumeAttributesClass"),
          Map.entry("storagemigration.k8s.io", "StorageVersionMigration"));

  private BuiltInModels() {}

  static Optional<GroupVersionKind> kindOf(Class<?> model) {
    Matcher name = CLASS_NAME.matcher(model.getSimpleName());
    if (!model.getPackageName().equals(PACKAGE)
        || !KubernetesObject.class.isAssignableFrom(model)
        || !name.matches()) {
      return Optional.empty();
    }
    String kind = name.group(3);
    String group =
        "Events".equals(name.group(1))
            ? "events.k8s.io"
            : KINDS.entrySet().stream()
                .filter(e -> kind.matches(e.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("");
    return Optional.of(GroupVersionKind.of(group, name.group(2).toLowerCase(Locale.ROOT), kind));
  }
}
