package io.kubedyn.reconcile;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.SharedLists;
import io.kubedyn.internal.order.Stage;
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

  /** Those of the states that could not be read, or that the guard would keep. */
  private final Set<KubeObject> mayHoldData = ConcurrentHashMap.newKeySet();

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
    try (SharedLists lists = reads.newBatch()) {
      this.all =
          Stream.concat(read(expected, lists), read(disabled, lists).filter(owner.marks::owns))
              .toList();
    }
  }

  /** {@code written} are later states, which a function may have built. */
  GuardedComponents guarded(List<KubeObject> written) {
    return new GuardedComponents(
        Stream.concat(all.stream(), written.stream()).toList(),
        state -> mayHoldData.contains(state) || owner.isProtected(state),
        settings.finalizer != null,
        settings.allowDataLoss);
  }

  /** Whether one may have no reference, so that only a finalizer can delete it. */
  boolean needFinalizer() {
    return !mayHoldData.isEmpty()
        || !guarded(List.of()).isEmpty()
        || all.stream().anyMatch(owner.marks::needsFinalizer);
  }

  private Stream<KubeObject> read(List<KubeObject> components, SharedLists lists) {
    return settings
        .cluster
        .connection()
        .operations()
        .map(components, component -> statesOf(component, lists))
        .stream()
        .flatMap(List::stream);
  }

  private List<KubeObject> statesOf(KubeObject component, SharedLists lists) {
    try {
      ResourceType type = reads.typeAhead(component.gvk()).orElse(null);
      if (type == null) {
        return List.of();
      }
      KubeObject placed = Attempts.placed(component, type, owner);
      ResourceClient client =
          ResourceClient.of(settings.cluster.connection(), type).beside(placed.ref());
      if (!Stage.of(type.gvk()).mayRunPods()) {
        return List.of(placed);
      }
      Optional<KubeObject> live = reads.componentAhead(client, placed);
      live.filter(state -> wouldTakeData(state, lists)).ifPresent(mayHoldData::add);
      return Stream.concat(Stream.of(placed), live.stream()).toList();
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
   * while the reference can still be taken off, or before an adoption adds it.
   */
  private boolean wouldTakeData(KubeObject live, SharedLists lists) {
    if (settings.finalizer != null
        || settings.allowDataLoss
        || BuiltInKinds.isGroup(live.gvk().group())
        || owner.marks.needsFinalizer(live)) {
      return false;
    }
    DeletePolicy policy =
        DeletePolicy.of(settings.protection(KeepMarks.Purpose.UNINSTALL))
            .sharing(lists)
            .alongWith(other -> owner.marks.owns(other) || other.uid().equals(owner.object.uid()));
    try {
      return reads.holdsData(
          live,
          () -> {
            String reason =
                Deleter.wouldKeep(settings.cluster, List.of(live), List.of(), policy).get(live);
            if (reason != null && owner.marks.isReferredToBy(live)) {
              Callbacks.log().warn("{} will outlive {}: {}", live, owner.object, reason);
            }
            return reason != null;
          });
    } catch (CancelledException e) {
      throw e;
    } catch (KubeException unknown) {
      return true;
    }
  }
}
