package io.kubedyn.reconcile;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.internal.fields.ManagedFields;
import java.util.List;
import java.util.Optional;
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
  private final List<KubeObject> components;
  private boolean orphaning;

  Finalization(
      ReconcileSettings settings, PassReads reads, Owner owner, List<KubeObject> components) {
    this.components = components;
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
    this.uid = owner.object.uid().orElseThrow();
  }

  /**
   * Prepares for a later deletion. Returns the change to the owner that must come before any
   * component is created.
   */
  UnaryOperator<KubeObject> prepare(List<KubeObject> wanted, ComponentRecord all) {
    String finalizer = settings.finalizer;
    if (finalizer == null || owner.object.isBeingDeleted()) {
      return UnaryOperator.identity();
    }
    List<KubeObject> known = Stream.concat(wanted.stream(), all.stubs().stream()).toList();
    if ((settings.cleanUp != null || known.stream().anyMatch(this::needsRecord))
        && record().keep(reads, all)) {
      owner.noteRecord();
    }
    // Any component may get a keep mark, or a protected dependent, while no pass can see that.
    boolean isNeeded = settings.cleanUp != null || !known.isEmpty();
    return live ->
        (settings.finalizesOnDemand && !isNeeded)
                || live.isBeingDeleted()
                || live.finalizers().contains(finalizer)
            ? live
            : live.with("metadata.finalizers", Settings.plus(live.finalizers(), finalizer));
  }

  /**
   * Whether the owner was deleted without its dependents. Kubernetes says so only until it has
   * removed their references.
   */
  synchronized boolean isOrphaning() {
    if (!orphaning && owner.object.isBeingDeleted()) {
      // A second delete can turn a deletion into an orphaning one at any time.
      owner.distrust();
      orphaning =
          owner.object.finalizers().contains("orphan")
              || owner.confirm().filter(live -> live.finalizers().contains("orphan")).isPresent()
              || record()
                  .read()
                  .map(live -> !owner.marks.isReferredToBy(live))
                  .orElseGet(() -> components.stream().anyMatch(this::wasReleased));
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
    if (orphaning && owner.latest().finalizers().stream().allMatch("orphan"::equals)) {
      record().delete();
    }
  }

  private OwnerRecord record() {
    return new OwnerRecord(settings, owner.object, owner.namespace());
  }

  private boolean needsRecord(KubeObject component) {
    try {
      return reads
          .type(component.gvk())
          .map(type -> Attempts.placed(component, type, owner))
          .filter(owner.marks::needsRecord)
          .isPresent();
    } catch (UnavailableException | StatusException e) {
      return true; // Its API may be back before its turn comes.
    }
  }

  /** The only evidence of an orphaning delete where there is no record. */
  private boolean wasReleased(KubeObject component) {
    return settings
        .cluster
        .mapper()
        .find(component.gvk())
        .map(type -> Attempts.placed(component, type, owner))
        .flatMap(placed -> settings.cluster.client(placed.ref()).liveStateOf(placed))
        .filter(owner.marks::hasLostItsReference)
        // Otherwise it is someone else's, and never had the reference.
        .map(ManagedFields::managers)
        .filter(managers -> managers.isEmpty() || managers.contains(settings.fieldManager))
        .isPresent();
  }
}
