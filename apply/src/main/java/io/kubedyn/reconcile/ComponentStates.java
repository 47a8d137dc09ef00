package io.kubedyn.reconcile;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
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
  final List<KubeObject> all;

  /** Those of the states that could not be read, or that the guard would keep. */
  final Set<KubeObject> mayHoldData = ConcurrentHashMap.newKeySet();

  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;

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
  }

  private Stream<KubeObject> read(List<KubeObject> components) {
    return settings.cluster.connection().operations().map(components, this::statesOf).stream()
        .flatMap(List::stream);
  }

  private List<KubeObject> statesOf(KubeObject component) {
    try {
      // Only a finalizer, which must be there before the component, is worth fresh discovery.
      ResourceType type =
          (settings.finalizer == null
                  ? settings.cluster.mapper().find(component.gvk())
                  : reads.type(component.gvk()))
              .orElse(null);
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
      live.filter(this::wouldTakeData).ifPresent(mayHoldData::add);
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
  private boolean wouldTakeData(KubeObject live) {
    if (settings.finalizer != null
        || settings.allowDataLoss
        || BuiltInKinds.isGroup(live.gvk().group())
        || owner.marks.needsFinalizer(live)) {
      return false;
    }
    DeletePolicy policy =
        DeletePolicy.of(settings.protection(KeepMarks.Purpose.UNINSTALL))
            .alongWith(other -> owner.marks.owns(other) || other.uid().equals(owner.object.uid()))
            .listingOnlyData();
    try {
      return reads.holdsData(
          live,
          () ->
              Deleter.deleteOne(
                          settings.cluster,
                          DeleteOptions.defaults(),
                          new Journal(true),
                          live,
                          List.of(),
                          policy)
                      .outcome()
                  == Outcome.SKIPPED);
    } catch (CancelledException e) {
      throw e;
    } catch (KubeException unknown) {
      return true;
    }
  }
}
