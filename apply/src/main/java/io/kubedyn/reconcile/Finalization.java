package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The owner's finalizer in one pass: when it is added, and what comes before it is removed. */
final class Finalization {

  /** Holds the owner's UID, since annotations are copied. */
  private static final String CLEANED_UP = "kubedyn.io/cleaned-up";

  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final String uid;
  private final Orphaning orphaning;
  private List<KubeObject> states = List.of();
  private Set<KubeObject> mayHoldData = Set.of();

  Finalization(ReconcileSettings settings, PassReads reads, Owner owner, Orphaning orphaning) {
    this.orphaning = orphaning;
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
    this.uid = owner.object.uid().orElseThrow();
  }

  /**
   * Prepares for a later deletion. Returns the change to the owner that must come before any
   * component is created.
   */
  UnaryOperator<KubeObject> prepare(
      List<KubeObject> wanted, List<KubeObject> disabled, ComponentRecord all) {
    String finalizer = settings.finalizer;
    Set<Identity> declared = wanted.stream().map(each -> Identity.of(each.ref())).collect(toSet());
    ComponentStates found =
        new ComponentStates(
            settings,
            reads,
            owner,
            Stream.concat(wanted.stream(), all.without(declared).stubs().stream()).toList(),
            disabled.stream()
                .filter(each -> Stage.of(each.gvk()).mayRunPods())
                .filter(each -> !all.entries().containsKey(Identity.of(each.ref())))
                .toList());
    states = found.all;
    mayHoldData = found.mayHoldData;
    GuardedComponents guarded = owner.guardedAmong(states, mayHoldData);
    owner.guard(guarded);
    if (finalizer == null || owner.object.isBeingDeleted()) {
      return UnaryOperator.identity();
    }
    // Where no reference is lost, only the record can show an orphaning delete.
    boolean needsRecord =
        settings.cleanUp != null
            || !mayHoldData.isEmpty()
            || !guarded.isEmpty()
            || states.stream().anyMatch(owner.marks::needsFinalizer);
    if (needsRecord) {
      owner.record().keep(reads, all);
    }
    // Any component may get a keep mark, or a protected dependent, while no pass can see that.
    boolean isNeeded = needsRecord || (!settings.allowDataLoss && !all.entries().isEmpty());
    return live -> {
      KubeObject noted =
          needsRecord && live.namespace().isEmpty()
              ? live.withAnnotation(Owner.RECORD_NAMESPACE, owner.namespace())
              : live;
      return (settings.finalizesOnDemand && !isNeeded)
              || live.isBeingDeleted()
              || live.finalizers().contains(finalizer)
          ? noted
          : noted.with("metadata.finalizers", Settings.plus(live.finalizers(), finalizer));
    };
  }

  /** Takes in the components as the pass has written them, which a function may have built. */
  void noteWritten(List<KubeObject> written) {
    owner.guard(
        owner.guardedAmong(Stream.concat(states.stream(), written.stream()).toList(), mayHoldData));
  }

  /** Runs the user's step, unless it has succeeded before. Returns its failure. */
  Optional<ComponentResult> cleanUp() {
    Consumer<KubeObject> step = settings.cleanUp;
    if (step == null
        || orphaning.isOrphaning()
        || owner
            .confirm()
            .filter(live -> live.finalizers().contains(settings.finalizer))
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
    if (orphaning.wasFound()) {
      owner.record().delete();
    }
  }
}
