package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks the guard which components it would keep if their owner were deleted now. */
final class GuardPreview {
  private GuardPreview() {}

  /** Empty if the guard has failed, which is logged. */
  static Optional<Set<ObjectRef>> keptAmong(
      ReconcileSettings settings, PassReads reads, Owner owner, List<KubeObject> live) {
    try {
      return Optional.of(reads.keptAmong(live, () -> wouldKeep(settings, owner, live)));
    } catch (CancelledException e) {
      throw e;
    } catch (KubeException unknown) {
      Callbacks.log()
          .warn(
              "Cannot tell which components must outlive {}: {}",
              owner.object,
              unknown.getMessage());
      return Optional.empty();
    }
  }

  private static Set<ObjectRef> wouldKeep(
      ReconcileSettings settings, Owner owner, List<KubeObject> asked) {
    DeletePolicy policy =
        DeletePolicy.of(settings.protection(KeepMarks.Purpose.UNINSTALL))
            .forOwner(owner.object)
            .alongWith(other -> owner.marks.owns(other) || other.uid().equals(owner.object.uid()));
    Map<KubeObject, String> reasons = Deleter.wouldKeep(settings.cluster, asked, List.of(), policy);
    reasons.forEach(
        (kept, reason) -> {
          if (owner.marks.isReferredToBy(kept)) {
            Callbacks.log().warn("{} will outlive {}: {}", kept, owner.object, reason);
          }
        });
    return reasons.keySet().stream().map(KubeObject::ref).collect(toSet());
  }
}
