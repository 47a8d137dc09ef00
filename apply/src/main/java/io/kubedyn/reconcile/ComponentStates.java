package io.kubedyn.reconcile;

import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.ConfigReferences;
import io.kubedyn.internal.order.Stage;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * An owner's components at the start of a pass. A workload is there also as it is live, where it
 * may have got a keep mark or a claim policy.
 */
final class ComponentStates {
  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final List<KubeObject> all;
  private final Set<KubeObject> live = ConcurrentHashMap.newKeySet();

  /** Those of the states that could not be read, or that the guard would keep. */
  private final Set<KubeObject> mayHoldData = ConcurrentHashMap.newKeySet();

  private boolean lacksAnAnswer;

  /**
   * @param expected the components that are wanted, or that the owner is known to have had
   * @param disabled those that count only if they are still there
   */
  ComponentStates(
      ReconcileSettings settings,
      PassReads reads,
      Owner owner,
      List<KubeObject> expected,
      List<KubeObject> disabled) {
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
    this.all = Stream.concat(read(expected), read(disabled).filter(owner.marks::owns)).toList();
    live.retainAll(Set.copyOf(all));
    if (settings.finalizer == null
        && !settings.allowDataLoss
        && collectable().anyMatch(ComponentStates::isCustom)) {
      askGuard();
    }
  }

  /** {@code written} are later states, which a function may have built. */
  GuardedComponents guarded(List<KubeObject> written) {
    return new GuardedComponents(
        Stream.of(all, mayHoldData, written).flatMap(Collection::stream).toList(),
        state -> mayHoldData.contains(state) || owner.isProtected(state),
        settings.finalizer != null,
        settings.allowDataLoss);
  }

  /** Whether the guard has failed, so that references are off until a pass asks it again. */
  boolean lacksAnAnswer() {
    return lacksAnAnswer;
  }

  /** Whether one may have no reference, so that only a finalizer can delete it. */
  boolean needFinalizer() {
    return !mayHoldData.isEmpty()
        || !guarded(List.of()).isEmpty()
        || all.stream().anyMatch(owner.marks::needsFinalizer);
  }

  private Stream<KubeObject> read(List<KubeObject> components) {
    return settings
        .cluster
        .connection()
        .operations()
        .map(components, each -> statesOf(each, Stage.of(each.gvk()).mayRunPods()))
        .stream()
        .flatMap(List::stream);
  }

  private List<KubeObject> statesOf(KubeObject component, boolean alsoLive) {
    try {
      ResourceType type = reads.typeAhead(component.gvk()).orElse(null);
      if (type == null) {
        return List.of();
      }
      KubeObject placed = Attempts.placed(component, type, owner);
      ResourceClient client =
          ResourceClient.of(settings.cluster.connection(), type).beside(placed.ref());
      Optional<KubeObject> found =
          alsoLive ? reads.componentAhead(client, placed) : Optional.empty();
      found.ifPresent(live::add);
      return Stream.concat(Stream.of(placed), found.stream()).toList();
    } catch (KindNotServedException removedMeanwhile) {
      return List.of();
    } catch (UnavailableException | StatusException e) {
      // Its API may be back before its turn comes.
      KubeObject placed = component.withNamespace(component.namespace().orElse(owner.namespace()));
      mayHoldData.add(placed);
      return List.of(placed);
    }
  }

  /**
   * With no finalizer, the guard cannot be asked when the owner is deleted. So it is asked now,
   * while a reference can still be taken off, or before an adoption adds it. It is also asked about
   * the ConfigMaps and Secrets, which a workload of a custom resource may need.
   */
  private void askGuard() {
    settings
        .cluster
        .connection()
        .operations()
        .forEach(
            all.stream().filter(state -> ConfigReferences.isConfig(state.ref())).toList(),
            config -> statesOf(config, true));
    List<KubeObject> asked =
        collectable()
            .filter(state -> isCustom(state) || ConfigReferences.isConfig(state.ref()))
            .toList();
    Optional<Set<ObjectRef>> kept = GuardPreview.keptAmong(settings, reads, owner, asked);
    lacksAnAnswer = kept.isEmpty();
    asked.stream()
        .filter(state -> kept.map(refs -> refs.contains(state.ref())).orElse(true))
        .forEach(mayHoldData::add);
  }

  private Stream<KubeObject> collectable() {
    return live.stream().filter(state -> !owner.marks.needsFinalizer(state));
  }

  private static boolean isCustom(KubeObject state) {
    return !BuiltInKinds.isGroup(state.gvk().group());
  }
}
