package io.kubedyn.apply;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.ServerKnowledge;
import io.kubedyn.apply.internal.input.SortedInput;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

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
  private final List<Change> skipped = new ArrayList<>();
  private final List<Hook> hooks = new ArrayList<>();
  private final Optional<String> warning;
  private final Dependencies dependencies;

  /** {@code earlier} is what else the objects may depend on. */
  Preflight(List<KubeObject> input, ApplySettings settings, Set<Identity> earlier) {
    SortedInput release =
        new SortedInput(
            settings.ignoresAnnotations ? List.of() : input, settings.followsAnnotations);
    List<KubeObject> members = settings.ignoresAnnotations ? input : release.members();
    this.bundle = new Bundle(members);
    this.server = new ServerKnowledge(settings.cluster);
    this.settings = settings;
    this.warning = release.warning();
    refuseIfTooLarge(members);
    members.forEach(this::check);
    release.hooks().forEach(this::check);
    release
        .skipped()
        .forEach(remark -> skipped.add(Change.skipped(placed(remark.object()), remark.text())));
    this.dependencies =
        settings.followsAnnotations
            ? new Dependencies(accepted.stream().map(this::placed).toList(), earlier)
            : Dependencies.none();
    Stream.concat(release.faults().stream(), dependencies.faults().stream())
        .forEach(fault -> addFault(placed(fault.object()), fault.text()));
    accepted.sort(
        Comparator.comparing(this::identityOf, dependencies.order())
            .thenComparing(object -> bundle.stageOf(object.gvk())));
  }

  Bundle bundle() {
    return bundle;
  }

  Dependencies dependencies() {
    return dependencies;
  }

  /**
   * The hooks as they are to be sent. One that has only {@code generateName} has that for its name.
   */
  List<Hook> hooks() {
    return hooks;
  }

  List<Change> skipped() {
    return skipped;
  }

  Optional<String> warning() {
    return warning;
  }

  /**
   * Of an object that {@link #objects()} gave, which may have a namespace that its kind ignores.
   */
  Identity identityOf(KubeObject object) {
    Identity written = Identity.of(object.ref());
    return placedByIdentity.containsKey(written)
        ? written
        : new Identity(written.groupKind(), "", written.name());
  }

  /** The sound members as they are to be sent, each once, in the order of the work. */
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

  /**
   * The report holds each object as the server stored it, and each request under way holds several
   * copies.
   */
  private void refuseIfTooLarge(List<KubeObject> members) {
    LongSummaryStatistics weights =
        members.stream().mapToLong(KubeObject::weight).summaryStatistics();
    long needed =
        2 * weights.getSum() + 4L * Math.min(members.size(), 16) * Math.max(0, weights.getMax());
    if (needed > Runtime.getRuntime().maxMemory()) {
      throw new InvalidInputException(
          "these %d objects need about %d MB to apply, and the heap has %d MB; apply them in parts, or raise -Xmx"
              .formatted(members.size(), needed >> 20, Runtime.getRuntime().maxMemory() >> 20));
    }
  }

  private void check(KubeObject written) {
    KubeObject placed = placed(written);
    try {
      KubeObject desired = prepared(placed, settings.allLabels(placed));
      KubeObject twin = placedByIdentity.putIfAbsent(Identity.of(desired.ref()), desired);
      if (twin == null) {
        // The cached scope may be stale, so a written namespace stays until the object is sent.
        accepted.add(written.namespace().map(desired::withNamespace).orElse(desired));
      } else if (!twin.equals(desired)) {
        throw givenTwice(twin);
      }
    } catch (InvalidInputException e) {
      addFault(placed, e.getMessage());
    }
  }

  private void check(Hook hook) {
    KubeObject placed = placed(hook.object());
    String prefix =
        placed.name().isEmpty() ? placed.string("metadata.generateName").orElse("") : "";
    try {
      KubeObject desired =
          prepared(prefix.isEmpty() ? placed : placed.withName(prefix + "x"), settings.labels);
      KubeObject twin =
          Stream.concat(
                  Stream.ofNullable(placedByIdentity.get(Identity.of(desired.ref()))),
                  hooks.stream()
                      .filter(other -> !Collections.disjoint(other.events(), hook.events()))
                      .map(Hook::object))
              .filter(
                  other ->
                      Identity.of(other.ref())
                          .equals(
                              Identity.of(
                                  prefix.isEmpty()
                                      ? desired.ref()
                                      : desired.withName(prefix).ref())))
              .findFirst()
              .orElse(null);
      if (twin == null) {
        hooks.add(hook.with(prefix.isEmpty() ? desired : desired.withName(prefix)));
      } else if (!twin.equals(desired)) {
        throw givenTwice(twin);
      }
    } catch (InvalidInputException e) {
      addFault(placed, e.getMessage());
    }
  }

  private KubeObject prepared(KubeObject placed, Map<String, String> labels) {
    checkIdentity(placed);
    if (placed.isMetadataOnly()) {
      throw new InvalidInputException(
          "it was read as metadata only, and applying it would erase the rest");
    }
    KubeObject desired = Desired.of(placed, labels);
    desired.labels().keySet().forEach(Names::checkLabelKey);
    desired.labels().forEach(Names::checkLabelValue);
    checkName(desired);
    settings.leftFields(desired).forEach(pattern -> pattern.check(desired));
    return desired;
  }

  private KubeObject placed(KubeObject written) {
    return Desired.placed(written, isNamespaced(written.gvk()), settings.namespace);
  }

  private void addFault(KubeObject object, @Nullable String cause) {
    faults.add(Change.failed(object, new InvalidInputException(object + ": " + cause)));
  }

  private static InvalidInputException givenTwice(KubeObject first) {
    return new InvalidInputException(
        "it is given twice with different content"
            + first.origin().map(origin -> ", first at " + origin).orElse("")
            + "; keep one");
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
