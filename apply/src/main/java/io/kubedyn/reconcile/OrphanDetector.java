package io.kubedyn.reconcile;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.order.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds out, in one pass, whether an owner was deleted with {@code --cascade=orphan}. */
final class OrphanDetector {
  /** Holds the owner's UID, since annotations are copied. */
  private static final String CASCADES = "kubedyn.io/cascades";

  private final ReconcileSettings settings;
  private final Owner owner;
  private final Attempts attempts;
  private final List<KubeObject> components;

  // Guarded by this.
  private boolean orphaning;
  private boolean lacksRecord;
  private boolean cascadesWithoutRecord;
  private String reason = "its owner is being deleted, but not with its dependents";

  OrphanDetector(
      ReconcileSettings settings, Owner owner, Attempts attempts, List<KubeObject> components) {
    this.attempts = attempts;
    this.settings = settings;
    this.owner = owner;
    this.components = components;
  }

  /**
   * Whether the owner was deleted without its dependents, or may have been. Kubernetes says so only
   * until it has removed their references.
   */
  synchronized boolean isOrphaning() {
    if (!orphaning && owner.object.isBeingDeleted()) {
      // A second delete can turn a deletion into an orphaning one at any time.
      owner.distrust();
      orphaning =
          owner.object.finalizers().contains("orphan")
              || owner.confirm().filter(live -> live.finalizers().contains("orphan")).isPresent()
              || (!cascadesWithoutRecord && hasOrphaned());
    }
    return orphaning;
  }

  /** Why the components stay. */
  synchronized String reason() {
    return reason;
  }

  /** Whether {@link #isOrphaning} has said so. Reads nothing. */
  synchronized boolean wasFound() {
    return orphaning;
  }

  /**
   * The owner's record as it is now, unless this pass has found that there is none. Throws if it
   * may not be read and may have a finalizer, which nobody would remove once the owner is gone.
   */
  synchronized Optional<KubeObject> record() {
    if (lacksRecord) {
      return Optional.empty();
    }
    return owner.needsRecord() ? owner.record().readForSure() : owner.record().read();
  }

  /**
   * Whether Kubernetes has removed the references of the owner's dependents. Throws if something
   * depends on that, and only a record that may not be read could tell.
   */
  private boolean hasOrphaned() {
    ForbiddenException refusal = null;
    try {
      KubeObject record = owner.record().readForSure().orElse(null);
      lacksRecord = record == null;
      if (record != null
          && (OwnerRecord.predatesDeletion(record) || !owner.marks.isReferredToBy(record))) {
        return !owner.marks.isReferredToBy(record);
      }
    } catch (ForbiddenException e) {
      refusal = e;
    }
    List<KubeObject> unreferenced = new ArrayList<>();
    String uid = owner.object.uid().orElseThrow();
    boolean cascades =
        owner.latest().finalizers().contains("foregroundDeletion")
            || uid.equals(owner.latest().annotations().get(CASCADES));
    for (int i = 0; i < components.size() && !cascades; i++) {
      Optional<KubeObject> live = attempts.liveStateOf(components.get(i));
      cascades = live.filter(owner.marks::isReferredToBy).isPresent();
      live.ifPresent(unreferenced::add);
    }
    if (!cascades && unreferenced.stream().anyMatch(this::isReleased)) {
      return true;
    }
    if (!cascades && refusal != null && restsOnRecord(unreferenced)) {
      throw Failures.reworded(
          refusal,
          "cannot read the owner's record, which tells whether its dependents are to stay: "
              + refusal.getMessage());
    }
    if (!cascades && restsOnRecord(unreferenced)) {
      reason = "its owner is being deleted, and no record tells whether its dependents are to go";
      return true;
    }
    if (cascades && needsRecord()) {
      // The signs go with the components, and later passes need one too.
      owner.edit(live -> live.withAnnotation(CASCADES, uid));
    }
    cascadesWithoutRecord = true;
    return false;
  }

  /** Whether anything is left to do that only the record could forbid. */
  private boolean restsOnRecord(List<KubeObject> live) {
    // The pass that saw a workload's keep mark may have been unable to write the owner.
    boolean isNeeded =
        needsRecord()
            || live.stream()
                .anyMatch(each -> Stage.of(each.gvk()).mayRunPods() && owner.isProtected(each));
    return isNeeded
        && (settings.cleanUp != null
            || live.stream()
                .filter(each -> owner.marks.owns(each) && !each.isBeingDeleted())
                .anyMatch(each -> !owner.isProtected(each)));
  }

  /** Release 0.2.0 wrote no record, nor the mark that one is needed. */
  private boolean needsRecord() {
    return owner.needsRecord()
        || settings.cleanUp != null
        || components.stream()
            .flatMap(
                each ->
                    settings
                        .cluster
                        .typeInAnyVersion(each.gvk())
                        .map(type -> Attempts.placed(each, type, owner))
                        .stream())
            .anyMatch(owner.marks::needsFinalizer);
  }

  /** One that only others have written never had the reference. */
  private boolean isReleased(KubeObject live) {
    var managers = ManagedFields.managers(live);
    return owner.marks.hasLostItsReference(live)
        && (managers.isEmpty() || managers.contains(settings.fieldManager));
  }
}
