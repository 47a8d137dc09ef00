package io.kubedyn.apply;

import io.kubedyn.apply.internal.live.ServerKnowledge;
import io.kubedyn.apply.internal.normalize.Desired;
import io.kubedyn.apply.internal.order.Bundle;
import io.kubedyn.apply.internal.order.Identity;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds every fault of the input that can be found without writing, and what is left to apply. */
final class Preflight {
  /** Roles and a few others allow more, so only kinds known to have this rule are held to it. */
  private static final Set<String> SUBDOMAIN_NAMED =
      Set.of(
          "ConfigMap",
          "CronJob.batch",
          "DaemonSet.apps",
          "Deployment.apps",
          "Ingress.networking.k8s.io",
          "Job.batch",
          "PersistentVolumeClaim",
          "Pod",
          "Secret",
          "ServiceAccount",
          "StatefulSet.apps");

  /** A name that any kind takes. */
  private static final Pattern PLAIN_NAME =
      Pattern.compile("(?=.{1,253}$)[a-z]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

  private final Bundle bundle;
  private final ServerKnowledge server;
  private final ApplySettings settings;
  private final Map<Identity, KubeObject> placedByIdentity = new HashMap<>();
  private final List<KubeObject> accepted = new ArrayList<>();
  private final List<Change> faults = new ArrayList<>();

  Preflight(List<KubeObject> input, Bundle bundle, ApplySettings settings) {
    this.bundle = bundle;
    this.server = new ServerKnowledge(settings.cluster);
    this.settings = settings;
    input.forEach(this::check);
  }

  /** The sound objects as they are to be sent, each once. */
  List<KubeObject> objects() {
    return accepted;
  }

  /** Where the sound objects will be. */
  List<ObjectRef> refs() {
    return placedByIdentity.values().stream().map(KubeObject::ref).toList();
  }

  List<Change> faults() {
    return faults;
  }

  private void check(KubeObject written) {
    KubeObject placed = Desired.placed(written, isNamespaced(written.gvk()), settings.namespace);
    try {
      checkIdentity(placed);
      if (placed.isMetadataOnly()) {
        throw new InvalidInputException(
            "it was read as metadata only, and applying it would erase the rest");
      }
      KubeObject desired = Desired.of(placed, settings.allLabels(placed));
      desired.labels().keySet().forEach(Names::checkLabelKey);
      desired.labels().forEach(Names::checkLabelValue);
      checkName(desired);
      settings.leftFields(desired).forEach(pattern -> pattern.check(desired));
      KubeObject twin = placedByIdentity.putIfAbsent(Identity.of(desired.ref()), desired);
      if (twin == null) {
        // The cached scope may be stale, so a written namespace stays until the object is sent.
        accepted.add(written.namespace().map(desired::withNamespace).orElse(desired));
      } else if (!twin.equals(desired)) {
        throw new InvalidInputException(
            "it is given twice with different content"
                + twin.origin().map(origin -> ", first at " + origin).orElse("")
                + "; keep one");
      }
    } catch (InvalidInputException e) {
      faults.add(Change.failed(placed, new InvalidInputException(placed + ": " + e.getMessage())));
    }
  }

  /** An unknown kind is taken for namespaced here, and placed for good once it is resolved. */
  private boolean isNamespaced(GroupVersionKind gvk) {
    return bundle
        .crdOf(gvk)
        .map(crd -> !crd.string("spec.scope").equals(Optional.of("Cluster")))
        .orElseGet(() -> server.type(gvk).map(ResourceType::isNamespaced).orElse(true));
  }

  /** For callers that stop at the first fault. */
  static void checkIdentityOrSayWhere(KubeObject object) {
    try {
      checkIdentity(object);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(object + ": " + e.getMessage(), e);
    }
  }

  private static void checkIdentity(KubeObject object) {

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
  }

  private void checkName(KubeObject object) {
    String kind = object.gvk().groupKind();
    if (SUBDOMAIN_NAMED.contains(kind) || bundle.crdOf(object.gvk()).isPresent()) {
      Names.checkDnsSubdomain("name", object.name());
      return;
    }
    if (kind.equals("Namespace") || kind.equals("Service")) {
      Names.checkDnsLabel("name", object.name());
    }
    if (!PLAIN_NAME.matcher(object.name()).matches()
        && !object.gvk().group().equals("rbac.authorization.k8s.io")) {
      server
          .objectionToName(object)
          .ifPresent(
              objection -> {
                throw new InvalidInputException(objection);
              });
    }
  }
}
