package io.kubedyn.reconcile;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** The owner's finalizer in one pass: when it is added, and what comes before it is removed. */
final class Finalization {
  /**
   * Says that the {@link OwnerRecord} has been made. It holds the owner's UID, since annotations
   * are copied.
   */
  private static final String RECORDED = "kubedyn.io/owner-record";

  private static final String CLEANED_UP = "kubedyn.io/cleaned-up";

  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final String uid;
  @Nullable private Boolean orphaning;

  Finalization(ReconcileSettings settings, PassReads reads, Owner owner) {
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
    this.uid = owner.object.uid().orElseThrow();
  }

  /**
   * Prepares for a later deletion. Returns the change to the owner that must come before any
   * component is created.
   */
  UnaryOperator<KubeObject> prepare(List<KubeObject> components) {
    String finalizer = settings.finalizer;
    if (finalizer == null || owner.object.isBeingDeleted()) {
      return UnaryOperator.identity();
    }
    boolean isNeeded =
        settings.cleanUp != null || components.stream().anyMatch(this::needsFinalizer);
    if (isNeeded && !uid.equals(owner.object.annotations().get(RECORDED))) {
      record().edit(UnaryOperator.identity());
    }
    return live -> {
      KubeObject marked = isNeeded ? live.withAnnotation(RECORDED, uid) : live;
      return (settings.finalizesOnDemand && !isNeeded)
              || live.isBeingDeleted()
              || live.finalizers().contains(finalizer)
          ? marked
          : marked.with("metadata.finalizers", Settings.plus(live.finalizers(), finalizer));
    };
  }

  /**
   * Whether the owner was deleted without its dependents. Kubernetes says so only until it has
   * removed their references.
   */
  synchronized boolean isOrphaning() {
    if (orphaning == null) {
      orphaning =
          owner.object.isBeingDeleted()
              && (owner.object.finalizers().contains("orphan")
                  || (uid.equals(owner.object.annotations().get(RECORDED))
                      && record()
                          .read()
                          .filter(live -> !owner.marks.isReferredToBy(live))
                          .isPresent()));
    }
    return orphaning;
  }

  /** Runs the user's step, unless it has succeeded before. Returns its failure. */
  Optional<ComponentResult> cleanUp() {
    Consumer<KubeObject> step = settings.cleanUp;
    if (step == null
        || isOrphaning()
        || owner
            .confirm()
            .filter(live -> !uid.equals(live.annotations().get(CLEANED_UP)))
            .isEmpty()) {
      return Optional.empty();
    }
    try {
      step.accept(owner.object);
    } catch (Throwable thrown) {
      return Optional.of(Attempts.failed(owner.object, thrown));
    }
    owner.edit(live -> live.withAnnotation(CLEANED_UP, uid));
    return Optional.empty();
  }

  /** Removes the finalizer. */
  void finish() {
    owner.edit(
        live ->
            live.finalizers().contains(settings.finalizer)
                ? live.with(
                    "metadata.finalizers",
                    live.finalizers().stream()
                        .filter(name -> !name.equals(settings.finalizer))
                        .toList())
                : live);
    if (isOrphaning()
        && record().read().isPresent()
        && owner.object.finalizers().stream().allMatch(name -> name.equals(settings.finalizer))) {
      record().tieToOwner();
    }
  }

  private OwnerRecord record() {
    return new OwnerRecord(settings, owner.object, owner.namespace());
  }

  private boolean needsFinalizer(KubeObject component) {
    try {
      return reads
          .type(component.gvk())
          .filter(type -> owner.marks.needsFinalizer(Attempts.placed(component, type, owner)))
          .isPresent();
    } catch (UnavailableException | StatusException e) {
      return true; // Its API may be back before its turn comes.
    }
  }
}
