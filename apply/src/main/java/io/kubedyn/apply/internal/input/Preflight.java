package io.kubedyn.apply.internal.input;

import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Finds every fault of the input that can be found without writing, and what is left to apply. */
public final class Preflight {
  /** What is made of the annotations that ask for hooks and an order. */
  public enum Order {
    FOLLOWED,
    /** Waves and dependencies are followed, and hooks are skipped. */
    WITHOUT_HOOKS,
    /** For a handle, whose one object the user has named: it is applied whatever it says. */
    NOT_READ
  }

  /** The report holds each object as the server stored it, so memory grows with the input. */
  private static final long LARGEST_INPUT = 128L << 20;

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
  private final WriteRules rules;

  private final Journal journal;
  private final Map<Identity, KubeObject> placedByIdentity = new HashMap<>();
  private final List<Member> accepted = new ArrayList<>();

  private final List<Hook> hooks = new ArrayList<>();

  private Preflight(Cluster cluster, Bundle bundle, WriteRules rules, Journal journal) {

    this.bundle = bundle;
    this.server = new ServerKnowledge(cluster);
    this.rules = rules;

    this.journal = journal;
  }

  /** Returns what is sound. The journal gets the faults, and what is skipped. */
  public static Input check(
      Cluster cluster, List<KubeObject> objects, Order order, WriteRules rules, Journal journal) {
    refuseIfTooLarge(objects);
    SortedInput sorted = new SortedInput(objects, order);
    Preflight preflight = new Preflight(cluster, new Bundle(sorted.members()), rules, journal);
    sorted.members().forEach(preflight::check);
    return preflight.finish(sorted, order);
  }

  /**
   * As {@link #check}, for an input that is to be deleted. Of its members only the names must be
   * sound.
   */
  public static Input checkForUninstall(
      Cluster cluster, List<KubeObject> objects, Order order, WriteRules rules, Journal journal) {
    SortedInput sorted = new SortedInput(objects, order);
    Preflight preflight = new Preflight(cluster, new Bundle(sorted.members()), rules, journal);
    for (KubeObject member : sorted.members()) {
      try {
        checkIdentity(member);
      } catch (InvalidInputException e) {
        throw new InvalidInputException(member + ": " + e.getMessage(), e);
      }
      preflight.accepted.add(
          new Member(member, preflight.placed(member).ref(), Stage.of(member.gvk())));
    }
    return preflight.finish(sorted, order);
  }

  private Input finish(SortedInput sorted, Order order) {
    sorted.hooks().forEach(this::check);
    Dependencies dependencies =
        order == Order.NOT_READ
            ? Dependencies.none()
            : new Dependencies(accepted.stream().map(member -> placed(member.object())).toList());
    Stream.concat(sorted.faults().stream(), dependencies.faults().stream())
        .forEach(fault -> addFault(placed(fault.object()), fault.text()));
    sorted
        .skipped()
        .forEach(remark -> journal.putAside(Entry.skipped(placed(remark.object()), remark.text())));

    accepted.sort(
        Comparator.comparing(Member::identity, dependencies.order()).thenComparing(Member::stage));
    return new Input(List.copyOf(accepted), List.copyOf(hooks), dependencies, bundle);
  }

  private static void refuseIfTooLarge(List<KubeObject> objects) {
    long weight = objects.stream().mapToLong(KubeObject::weight).sum();
    if (weight > LARGEST_INPUT) {
      throw new InvalidInputException(
          "these %d objects take about %d MiB, and one apply takes at most %d MiB; apply them in parts"
              .formatted(objects.size(), weight >> 20, LARGEST_INPUT >> 20));
    }
  }

  private void check(KubeObject written) {
    KubeObject placed = placed(written);
    try {
      KubeObject desired = prepared(placed);
      KubeObject twin = placedByIdentity.putIfAbsent(Identity.of(desired.ref()), desired);
      if (twin == null) {
        // The cached scope may be stale, so a written namespace stays until the object is sent.
        accepted.add(
            new Member(
                written.namespace().map(desired::withNamespace).orElse(desired),
                desired.ref(),
                bundle.stageOf(desired.gvk())));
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
      KubeObject desired = prepared(prefix.isEmpty() ? placed : placed.withName(prefix + "x"));
      KubeObject twin =
          Stream.concat(
                  Stream.ofNullable(
                      hook.mayShareName()
                          ? null
                          : placedByIdentity.get(Identity.of(desired.ref()))),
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

  private KubeObject prepared(KubeObject placed) {
    checkIdentity(placed);
    if (placed.isMetadataOnly()) {
      throw new InvalidInputException(
          "it was read as metadata only, and applying it would erase the rest");
    }
    KubeObject desired = Desired.of(placed, rules.labels());
    desired.labels().keySet().forEach(Names::checkLabelKey);
    desired.labels().forEach(Names::checkLabelValue);
    checkName(desired);
    rules.objects().leftFields(desired).forEach(pattern -> pattern.check(desired));
    return desired;
  }

  private KubeObject placed(KubeObject written) {
    return Desired.placed(written, isNamespaced(written.gvk()), rules.namespace());
  }

  private void addFault(KubeObject object, @Nullable String cause) {
    journal.putAside(Entry.failed(object, new InvalidInputException(object + ": " + cause)));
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
