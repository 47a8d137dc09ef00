package io.kubedyn.apply.internal.write;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.schema.CrdSchemas;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the workloads whose replicas are an autoscaler's, live or in the input. For one call. */
public final class Autoscalers {
  private static final ResourceType HPAS =
      ResourceType.namespaced(
          GroupVersionKind.of("autoscaling/v1", "HorizontalPodAutoscaler"),
          "horizontalpodautoscalers");
  private static final Set<String> KINDS = Set.of(HPAS.gvk().groupKind(), "ScaledObject.keda.sh");
  private static final String REPLICAS = "spec.replicas";

  private final Cluster cluster;
  private final Bundle bundle;
  private final Set<Identity> ofInput;
  private Set<String> goneUids = Set.of();

  /** Empty where the autoscalers may not be listed. */
  private final Map<String, Optional<Set<Identity>>> liveByNamespace = new ConcurrentHashMap<>();

  private final Map<GroupVersionKind, String> paths = new ConcurrentHashMap<>();

  public Autoscalers(Cluster cluster, List<KubeObject> input, Bundle bundle) {
    this.cluster = cluster;
    this.bundle = bundle;
    this.ofInput = targets(input.stream().filter(Autoscalers::isOne));
  }

  /** The live autoscalers, apart from some that have been deleted and those that these own. */
  public static Autoscalers without(Cluster cluster, List<KubeObject> deleted) {
    Autoscalers rest = new Autoscalers(cluster, List.of(), new Bundle(List.of()));
    rest.goneUids = deleted.stream().map(OwnerIndex::uid).collect(toSet());
    return rest;
  }

  public static boolean isOne(KubeObject object) {
    return KINDS.contains(object.gvk().groupKind());
  }

  /**
   * The field to leave to an autoscaler. It costs a list for each namespace, and only where it
   * would make a difference.
   */
  public Optional<FieldPattern> fieldToLeave(
      KubeObject desired, KubeObject live, ResourceType type, String manager) {
    if (!type.subresources().contains("scale") || live.namespace().isEmpty()) {
      return Optional.empty();
    }
    boolean asks = desired.get(REPLICAS).isPresent();
    boolean builtIn = BuiltInKinds.isGroup(type.gvk().group());
    boolean isOurs = ManagedFields.appliersOf(live, FieldPath.parse(REPLICAS)).contains(manager);
    if (builtIn && (asks ? isOurs && desired.get(REPLICAS).equals(live.get(REPLICAS)) : !isOurs)) {
      return Optional.empty();
    }
    // If it is not known, a number that the input merely drops is kept.
    return targets(live).orElse(!asks || ManagedFields.isAutoscaled(live))
        ? Optional.of(
            FieldPattern.parse(
                builtIn ? REPLICAS : paths.computeIfAbsent(type.gvk(), gvk -> replicasPath(type))))
        : Optional.empty();
  }

  /** Whether an autoscaler targets a workload; empty if that cannot be known. */
  public Optional<Boolean> targets(KubeObject workload) {
    Identity identity = Identity.of(workload.ref());
    return ofInput.contains(identity)
        ? Optional.of(true)
        : liveByNamespace
            .computeIfAbsent(identity.namespace(), this::list)
            .map(targets -> targets.contains(identity));
  }

  private Optional<Set<Identity>> list(String namespace) {
    try {
      return Optional.of(
          targets(
              ResourceClient.of(cluster.connection(), HPAS)
                  .inNamespace(namespace)
                  .withoutWarnings()
                  .stream()
                  .filter(
                      live ->
                          !goneUids.contains(OwnerIndex.uid(live))
                              && live.ownerReferences().stream()
                                  .noneMatch(owner -> goneUids.contains(owner.uid())))));
    } catch (ForbiddenException e) {
      return Optional.empty();
    } catch (KindNotServedException e) {
      return Optional.of(Set.of());
    }
  }

  private static Set<Identity> targets(Stream<KubeObject> autoscalers) {
    return autoscalers
        .map(
            autoscaler -> {
              // KEDA has these defaults.
              String kind = autoscaler.string("spec.scaleTargetRef.kind").orElse("Deployment");
              String apiVersion =
                  autoscaler.string("spec.scaleTargetRef.apiVersion").orElse("apps/v1");
              String group =
                  apiVersion.contains("/")
                      ? "." + apiVersion.substring(0, apiVersion.indexOf('/'))
                      : "";
              return new Identity(
                  BuiltInKinds.inPresentGroup(kind + group),
                  autoscaler.namespace().orElse(""),
                  autoscaler.string("spec.scaleTargetRef.name").orElse(""));
            })
        .collect(toSet());
  }

  private String replicasPath(ResourceType type) {
    try {
      return bundle
          .crdOf(type.gvk())
          .or(() -> ResourceClient.of(cluster.connection(), Bundle.CRDS).get(type.groupResource()))
          .map(
              crd ->
                  Json.text(
                      CrdSchemas.version(crd, type.gvk().version()),
                      "subresources",
                      "scale",
                      "specReplicasPath"))
          .filter(path -> !path.isEmpty())
          .orElse(REPLICAS);
    } catch (ForbiddenException e) {
      return REPLICAS;
    }
  }
}
