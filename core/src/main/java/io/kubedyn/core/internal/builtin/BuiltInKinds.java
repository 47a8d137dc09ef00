package io.kubedyn.core.internal.builtin;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The groups and kinds that Kubernetes itself serves. They are listed, since CRDs use k8s.io too.
 */
public final class BuiltInKinds {
  /** A pattern of the kinds of each group. */
  private static final Map<String, String> KINDS =
      Map.ofEntries(
          Map.entry(
              "",
              "Binding|ComponentStatus|ConfigMap|Endpoints|Event|LimitRange|Namespace|Node|PersistentVolume(Claim)?"
                  + "|Pod|PodTemplate|ReplicationController|ResourceQuota|Secret|Service|ServiceAccount"),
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

  /** These only serve, or once served, kinds of the other groups again. */
  private static final Set<String> SECOND_GROUPS = Set.of("events.k8s.io", "extensions");

  private BuiltInKinds() {}

  public static boolean isGroup(String group) {
    return KINDS.containsKey(group) || SECOND_GROUPS.contains(group);
  }

  /** Whether a group is built in, and only repeats kinds of the others. */
  public static boolean isSecondGroup(String group) {
    return SECOND_GROUPS.contains(group);
  }

  /** The group of a built-in kind; empty for any other kind. */
  public static Optional<String> groupOf(String kind) {
    return KINDS.entrySet().stream()
        .filter(e -> kind.matches(e.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /**
   * A kind with its group, as in {@code Ingress.extensions}, under the group that serves its
   * objects today.
   */
  public static String inPresentGroup(String groupKind) {
    String[] parts = groupKind.split("\\.", 2);
    return parts.length == 2 && parts[1].equals("extensions")
        ? groupOf(parts[0]).map(group -> parts[0] + "." + group).orElse(groupKind)
        : groupKind;
  }
}
