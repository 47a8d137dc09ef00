package io.kubedyn.delete.internal.guard;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonElement;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dag;
import io.kubedyn.internal.order.Stage;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides what must outlive an object whose deletion is stuck, so that all else can go. */
final class Prerequisites {
  private static final Set<String> CONTROLLER_KINDS =
      Set.of(
          "DaemonSet.apps",
          "Deployment.apps",
          "Pod",
          "ReplicaSet.apps",
          "ReplicationController",
          "StatefulSet.apps");

  private Prerequisites() {}

  static boolean mayBeController(KubeObject object) {
    return CONTROLLER_KINDS.contains(object.gvk().groupKind());
  }

  /**
   * Those of the remaining objects that a Service needs in order to answer: itself, the workloads
   * that it selects, and what those need.
   */
  static Set<ObjectRef> ofService(KubeObject service, List<KubeObject> remaining) {
    List<KubeObject> backends =
        remaining.stream()
            .filter(object -> mayBeController(object) && neededByPodsOf(object).test(service))
            .toList();
    Function<KubeObject, Stream<KubeObject>> needed =
        user -> remaining.stream().filter(needsToRun(user));
    return Dag.reach(Stream.concat(Stream.of(service), backends.stream()).toList(), needed).stream()
        .map(KubeObject::ref)
        .collect(toSet());
  }

  /** Those of the remaining objects that must wait. */
  static Set<ObjectRef> of(List<KubeObject> stuck, List<KubeObject> remaining) {
    Function<KubeObject, Stream<KubeObject>> needed =
        user -> remaining.stream().filter(needs(user));
    return Dag.reach(stuck.stream().flatMap(needed).distinct().toList(), needed).stream()
        .map(KubeObject::ref)
        .collect(toCollection(LinkedHashSet::new));
  }

  /** Whether an object's content tells what it needs, so that its metadata will not do. */
  static boolean needsContent(KubeObject object) {
    return Stage.of(object.gvk()) == Stage.WORKLOADS
        || object.gvk().groupKind().equals("Service")
        || isBinding(object);
  }

  private static Predicate<KubeObject> needs(KubeObject user) {
    boolean awaitsController =
        Finalizers.needController(user)
            || (user.isBeingDeleted() && user.gvk().groupKind().equals(Bundle.CRD));
    return awaitsController
        ? needsToRun(user).or(Prerequisites::mayBeController)
        : needsToRun(user);
  }

  private static Predicate<KubeObject> needsToRun(KubeObject user) {
    Predicate<KubeObject> namespace =
        other ->
            other.gvk().groupKind().equals(Protection.NAMESPACE)
                && user.namespace().equals(Optional.of(other.name()));
    if (Stage.of(user.gvk()) == Stage.CUSTOM_RESOURCES) {
      String group = user.gvk().group();
      // Nothing tells which workload is its operator, and that may need all the CRDs of its group.
      return namespace.or(
          other ->
              mayBeController(other)
                  || RemovalStep.groupServedBy(other).equals(Optional.of(group))
                  || (other.gvk().groupKind().equals(Bundle.CRD)
                      && other.name().endsWith("." + group)));
    }
    if (Stage.of(user.gvk()) == Stage.WORKLOADS) {
      return namespace.or(neededByPodsOf(user));
    }
    return isBinding(user)
        ? namespace.or(
            other ->
                other.gvk().group().equals(CallerAccess.RBAC)
                    && user.string("roleRef.kind").equals(Optional.of(other.kind()))
                    && user.string("roleRef.name").equals(Optional.of(other.name()))
                    && isInReach(other, user))
        : namespace;
  }

  private static Predicate<KubeObject> neededByPodsOf(KubeObject workload) {
    JsonElement pod =
        workload
            .get("spec.template")
            .or(() -> workload.get("spec.jobTemplate.spec.template"))
            .orElseGet(workload::toJsonTree);
    Map<String, String> labels = Json.stringMap(pod, "metadata", "labels");
    String named = Json.text(pod, "spec", "serviceAccountName");
    String account = named.isEmpty() ? "default" : named;
    // Pods name what they use in many places, and also in arguments, so any word counts.
    Set<String> words =
        new HashSet<>(List.of(String.valueOf(Json.at(pod, "spec")).split("[^\\w.:-]+", -1)));
    words.add(account);
    return other -> {
      if (isBinding(other)) {
        return Json.objects(other.get("subjects").orElse(null)).stream()
            .anyMatch(
                subject ->
                    Json.text(subject, "name").equals(account)
                        || Json.text(subject, "name").startsWith("system:serviceaccount"));
      }
      Map<String, String> selector = Json.stringMap(other.get("spec.selector").orElse(null));
      return isInReach(other, workload)
          && (other.gvk().groupKind().equals("Service")
              ? !selector.isEmpty() && labels.entrySet().containsAll(selector.entrySet())
              : isUsedByName(other) && words.contains(other.name()));
    };
  }

  private static boolean isUsedByName(KubeObject object) {
    return Set.of("ConfigMap", Protection.CLAIM, "Secret", "ServiceAccount")
            .contains(object.gvk().groupKind())
        || object.kind().endsWith("Class");
  }

  private static boolean isInReach(KubeObject used, KubeObject user) {
    return used.namespace().isEmpty() || used.namespace().equals(user.namespace());
  }

  private static boolean isBinding(KubeObject object) {
    return object.gvk().group().equals(CallerAccess.RBAC) && object.kind().endsWith("Binding");
  }
}
