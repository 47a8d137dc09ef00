package io.kubedyn.apply;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Finds every fault of the input that can be found without writing, and what is left to apply. */
final class Preflight {
  /** Roles and a few others allow more, so only kinds known to have this rule are held to it. */
  private static final Set<String> SUBDOMAIN_NAMED =
      Set.of(
          "ConfigMap",
          "CronJob.batch",
          Bundle.CRD,
          "DaemonSet.apps",
          "Deployment.apps",
          "HorizontalPodAutoscaler.autoscaling",
          "Ingress.networking.k8s.io",
          "Job.batch",
          "LimitRange",
          "NetworkPolicy.networking.k8s.io",
          "PersistentVolume",
          "PersistentVolumeClaim",
          "Pod",
          "ReplicaSet.apps",
          "ResourceQuota",
          "Secret",
          "ServiceAccount",
          "StatefulSet.apps");

  private final Map<Identity, KubeObject> accepted = new LinkedHashMap<>();
  private final List<Change> faults = new ArrayList<>();

  /**
   * Checks the input.
   *
   * @param served the server's type for a kind, where it has one
   */
  Preflight(
      List<KubeObject> input,
      Bundle bundle,
      Function<GroupVersionKind, Optional<ResourceType>> served,
      ApplySettings settings) {
    for (KubeObject written : input) {
      Optional<KubeObject> crd = bundle.crdOf(written.gvk());
      // An unknown kind is taken for namespaced here, and placed for good once it is resolved.
      boolean namespaced =
          crd.map(c -> !c.string("spec.scope").equals(Optional.of("Cluster")))
              .orElseGet(
                  () -> served.apply(written.gvk()).map(ResourceType::isNamespaced).orElse(true));
      KubeObject placed = Desired.placed(written, namespaced, settings.namespace);
      try {
        checkIdentity(placed, crd.isPresent());
        accept(Desired.of(placed, settings.labels));
      } catch (InvalidInputException e) {
        faults.add(
            Change.failed(placed, new InvalidInputException(placed + ": " + e.getMessage())));
      }
    }
  }

  /** The sound objects as they are to be sent, each once. */
  Collection<KubeObject> objects() {
    return accepted.values();
  }

  List<Change> faults() {
    return faults;
  }

  private void accept(KubeObject object) {
    KubeObject twin = accepted.putIfAbsent(Identity.of(object.ref()), object);
    if (twin != null && !twin.equals(object)) {
      throw new InvalidInputException(
          "it is given twice with different content"
              + twin.origin().map(origin -> ", first at " + origin).orElse("")
              + "; keep one");
    }
  }

  private static void checkIdentity(KubeObject object, boolean customResource) {
    if (object.isMetadataOnly()) {
      throw new InvalidInputException(
          "it was read as metadata only, and applying it would erase the rest");
    }
    for (String field : List.of("metadata.name", "metadata.namespace")) {
      if (object
          .get(field)
          .filter(value -> !value.isJsonNull() && !Json.isString(value))
          .isPresent()) {
        throw new InvalidInputException(field + " must be a string; put it in quotes");
      }
    }
    if (object.name().isEmpty()) {
      throw new InvalidInputException(
          object.string("metadata.generateName").isPresent()
              ? "generateName cannot be applied, as each run would make another object; give it a name, or create it instead"
              : "metadata.name is missing");
    }
    Names.checkPathSegment("name", object.name());
    object.namespace().ifPresent(namespace -> Names.checkDnsLabel("namespace", namespace));
    String kind = object.gvk().groupKind();
    if (kind.equals("Namespace") || kind.equals("Service")) {
      Names.checkDnsLabel("name", object.name());
    } else if (customResource || SUBDOMAIN_NAMED.contains(kind)) {
      Names.checkDnsSubdomain("name", object.name());
    }
  }
}
