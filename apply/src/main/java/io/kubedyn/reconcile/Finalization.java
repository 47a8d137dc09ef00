package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The owner's finalizer in one pass: when it is added, and what comes before it is removed. */
final class Finalization {

  /** Says that no clean-up is due. Holds the owner's UID, since annotations are copied. */
  private static final String CLEANED_UP = "kubedyn.io/cleaned-up";

  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final String uid;
  private final OrphanDetector orphans;
  @Nullable private ComponentStates states;

  Finalization(ReconcileSettings settings, PassReads reads, Owner owner, OrphanDetector orphans) {
    this.orphans = orphans;
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
    this.uid = owner.object.uid().orElseThrow();
  }

  /**
   * Prepares for a later deletion, before any component is created.
   *
   * @param also a change to the owner that goes into the same write
   */
  void prepare(
      List<KubeObject> wanted,
      List<KubeObject> disabled,
      ComponentRecord all,
      UnaryOperator<KubeObject> also) {
    String finalizer = settings.finalizer;
    Set<Identity> declared = wanted.stream().map(each -> Identity.of(each.ref())).collect(toSet());
    states =
        new ComponentStates(
            settings,
            reads,
            owner,
            Stream.concat(wanted.stream(), all.without(declared).stubs().stream()).toList(),
            disabled.stream()
                .filter(each -> Stage.of(each.gvk()).mayRunPods())
                .filter(each -> !all.entries().containsKey(Identity.of(each.ref())))
                .toList());
    owner.guard(states.guarded(List.of()));
    if (finalizer == null || owner.object.isBeingDeleted()) {
      owner.edit(also);
    } else if (settings.cleanUp != null || states.needFinalizer()) {
      // Where no reference is lost, only the record can show an orphaning delete.
      keepRecord(
          all,
          finalizer,
          live -> FinalizerEdits.with(Owner.needingRecord(also.apply(live)), finalizer));
    } else if (!settings.finalizesOnDemand
        || (!settings.allowDataLoss && !all.entries().isEmpty())) {
      // Any component may get a keep mark, or a protected dependent, while no pass can see that.
      owner.edit(live -> FinalizerEdits.with(also.apply(live), finalizer));
    } else {
      owner.edit(also);
    }
  }

  /**
   * The record gets its finalizer after the owner. So a pass will come to remove it, and the owner
   * has not been deleted before the record was there to show how.
   */
  private void keepRecord(ComponentRecord all, String finalizer, UnaryOperator<KubeObject> change) {
    OwnerRecord record = owner.record();
    KubeObject stored;
    try {
      stored = record.keep(reads, owner.marks, all);
    } catch (StatusException | UnavailableException refusal) {
      // References are still taken off, so a deletion must know what it lacks.
      try {
        owner.edit(Owner::needingRecord);
      } catch (StatusException | UnavailableException e) {
        refusal.addSuppressed(e);
      }
      throw refusal;
    }
    if (record.isProtected(stored)) {
      owner.edit(change);
      return;
    }
    owner.originalsRecords().forEach(other -> other.releaseIfCopy(finalizer));
    owner.distrust();
    owner.edit(change);
    if (!owner.isGoing()) {
      record.protect(reads, finalizer);
    } else if (owner.confirm().filter(live -> live.finalizers().contains(finalizer)).isEmpty()) {
      record.release(stored, finalizer, true); // No pass will come for it.
    }
  }

  /** Takes in the components as the pass has written them, which a function may have built. */
  void noteWritten(List<KubeObject> written) {
    if (states != null) {
      owner.guard(states.guarded(written));
    }
  }

  /** Whether {@link #prepare} could not find out all that it needs. */
  boolean needsRetry() {
    return states != null && states.lacksAnAnswer();
  }

  /** Runs the user's step, unless it has succeeded before. Returns its failure. */
  Optional<ComponentResult> cleanUp() {
    Consumer<KubeObject> step = settings.cleanUp;
    if (step == null || orphans.isOrphaning() || !(settings.ownerIsGone || awaitsCleanUp())) {
      return Optional.empty();
    }
    try {
      step.accept(owner.object);
    } catch (Throwable thrown) {
      return Optional.of(Attempts.failed(owner.object, thrown));
    }
    noteCleanedUp();
    return Optional.empty();
  }

  private boolean awaitsCleanUp() {
    return owner
        .confirm()
        .filter(live -> live.finalizers().contains(settings.finalizer))
        .filter(live -> !uid.equals(live.annotations().get(CLEANED_UP)))
        .isPresent();
  }

  /** Removes the finalizer, after which no pass may come. */
  void finish() {
    String finalizer = requireNonNull(settings.finalizer);
    // Without the record, a further pass must find nothing to do, whatever it takes the deletion
    // for: the components are gone or released, and the clean-up is not due.
    if (orphans.wasFound() && settings.cleanUp != null) {
      noteCleanedUp();
    }
    owner.originalsRecords().forEach(other -> other.releaseIfCopy(finalizer));
    orphans.record().ifPresent(live -> owner.record().release(live, finalizer, orphans.wasFound()));
    owner.edit(live -> FinalizerEdits.without(live, finalizer));
  }

  private void noteCleanedUp() {
    owner.edit(live -> live.withAnnotation(CLEANED_UP, uid));
  }
}
