package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.delete.internal.guard.ConfigReferences;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The components that only the guard may delete: those that may own claims, and what a workload
 * that may be kept needs. They get no owner reference, since a finalizer does not hold up the
 * garbage collector in a foreground deletion. Does no I/O.
 */
final class GuardedComponents {
  private final boolean finalizes;
  private final boolean allowDataLoss;
  private final boolean mayKeepAWorkload;

  /** Whether a controller has acted on one of the custom resources, and so may run pods for it. */
  private final boolean hasControlledResource;

  private final Set<Identity> config;
  private final Set<List<String>> customResources;

  /**
   * @param states an owner's components, as they are wanted and as they are live
   * @param isKept whether a component is known to outlive the owner
   * @param finalizes whether a finalizer deletes what has no reference. If not, this holds only
   *     what is known to be in danger.
   */
  GuardedComponents(
      List<KubeObject> states,
      Predicate<KubeObject> isKept,
      boolean finalizes,
      boolean allowDataLoss) {
    this.finalizes = finalizes;
    this.allowDataLoss = allowDataLoss;
    List<KubeObject> workloads =
        states.stream()
            .filter(state -> Stage.of(state.gvk()).mayRunPods())
            .filter(state -> mayOwnClaims(state) || isKept.test(state))
            .toList();
    this.mayKeepAWorkload = !workloads.isEmpty();
    this.config =
        Stream.concat(
                workloads.stream().flatMap(ConfigReferences::namesIn),
                states.stream()
                    .filter(state -> ConfigReferences.isConfig(state.ref()) && isKept.test(state))
                    .map(state -> Identity.of(state.ref())))
            .collect(toSet());
    List<KubeObject> custom =
        workloads.stream()
            .filter(workload -> !BuiltInKinds.isGroup(workload.gvk().group()))
            .toList();
    this.hasControlledResource =
        custom.stream()
            .anyMatch(live -> live.get("status").isPresent() || !live.finalizers().isEmpty());
    this.customResources = custom.stream().map(GuardedComponents::kindAndName).collect(toSet());
  }

  boolean isEmpty() {
    return !mayKeepAWorkload;
  }

  /**
   * The component may differ from the known states, as a function may have built it. A custom
   * resource's pods may use any Secret or ConfigMap, though its spec does not name it.
   */
  boolean contains(KubeObject component) {
    String kind = component.gvk().groupKind();
    return (ownsClaims(component) && !allowDataLoss)
        || config.contains(Identity.of(component.ref()))
        || customResources.contains(kindAndName(component))
        || (mayKeepAWorkload && mayOwnClaims(component))
        || (mayKeepAWorkload && finalizes && kind.equals("Secret"))
        || (hasControlledResource && finalizes && kind.equals("ConfigMap"));
  }

  /** While discovery fails, it is not known whether a kind has a namespace. */
  private static List<String> kindAndName(KubeObject component) {
    return List.of(component.gvk().groupKind(), component.name());
  }

  private static boolean ownsClaims(KubeObject component) {
    return component
        .string("spec.persistentVolumeClaimRetentionPolicy.whenDeleted")
        .equals(Optional.of("Delete"));
  }

  private boolean mayOwnClaims(KubeObject component) {
    return ownsClaims(component)
        ? finalizes || !allowDataLoss
        : finalizes && !allowDataLoss && !BuiltInKinds.isGroup(component.gvk().group());
  }
}
