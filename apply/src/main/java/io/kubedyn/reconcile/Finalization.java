package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.ArrayList;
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
  private final List<KubeObject> components;
  private boolean orphaning;
  private boolean lacksRecord;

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
  UnaryOperator<KubeObject> prepare(
      List<KubeObject> wanted, List<KubeObject> disabled, ComponentRecord all) {
    String finalizer = settings.finalizer;
    Set<Identity> declared = wanted.stream().map(each -> Identity.of(each.ref())).collect(toSet());
    ComponentStates states =
        new ComponentStates(
            settings,
            reads,
            owner,
            Stream.concat(wanted.stream(), all.without(declared).stubs().stream()).toList(),
            disabled.stream()
                .filter(each -> Stage.of(each.gvk()).mayRunPods())
                .filter(each -> !all.entries().containsKey(Identity.of(each.ref())))
                .toList());
    GuardedComponents guarded =
        new GuardedComponents(
            states.all,
            state -> states.unread.contains(state) || owner.isProtected(state),
            finalizer != null,
            settings.allowDataLoss);
    owner.guard(guarded);
    if (finalizer == null || owner.object.isBeingDeleted()) {
      return UnaryOperator.identity();
    }
    // Where no reference is lost, only the record can show an orphaning delete.
    boolean needsRecord =
        settings.cleanUp != null
            || !states.unread.isEmpty()
            || !guarded.isEmpty()
            || states.all.stream().anyMatch(owner.marks::needsFinalizer);
    if (needsRecord) {
      record().keep(reads, all);
    }
    // Any component may get a keep mark, or a protected dependent, while no pass can see that.
    boolean isNeeded = needsRecord || (!settings.allowDataLoss && !all.entries().isEmpty());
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
              || (!lacksRecord && hasOrphaned());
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
    if (orphaning) {
      record().delete();
    }
  }

  private OwnerRecord record() {
    return new OwnerRecord(settings, owner.object, owner.namespace());
  }

  /**
   * Whether Kubernetes has removed the references of the owner's dependents. Throws if something
   * depends on that, and only a record that may not be read could tell.
   */
  private boolean hasOrphaned() {
    ForbiddenException refusal = null;
    try {
      List<KubeObject> records = record().readAll();
      if (!records.isEmpty()) {
        return records.stream().anyMatch(live -> !owner.marks.isReferredToBy(live));
      }
    } catch (ForbiddenException e) {
      refusal = e;
    }
    List<KubeObject> unreferenced = new ArrayList<>();
    boolean cascades = owner.latest().finalizers().contains("foregroundDeletion");
    for (int i = 0; i < components.size() && !cascades; i++) {
      Optional<KubeObject> live = liveStateOf(components.get(i));
      cascades = live.filter(owner.marks::isReferredToBy).isPresent();
      live.ifPresent(unreferenced::add);
    }
    if (!cascades && unreferenced.stream().anyMatch(this::isReleased)) {
      return true;
    }
    if (!cascades
        && refusal != null
        && (settings.cleanUp != null
            || unreferenced.stream()
                .anyMatch(live -> owner.marks.owns(live) && !owner.isProtected(live)))) {
      throw Failures.reworded(
          refusal,
          "cannot read the owner's record, which tells whether its dependents are to stay: "
              + refusal.getMessage());
    }
    lacksRecord = true;
    return false;
  }

  private Optional<KubeObject> liveStateOf(KubeObject component) {
    return settings
        .cluster
        .mapper()
        .find(component.gvk())
        .map(type -> Attempts.placed(component, type, owner))
        .flatMap(placed -> settings.cluster.client(placed.ref()).liveStateOf(placed));
  }

  /** One that only others have written never had the reference. */
  private boolean isReleased(KubeObject live) {
    var managers = ManagedFields.managers(live);
    return owner.marks.hasLostItsReference(live)
        && (managers.isEmpty() || managers.contains(settings.fieldManager));
  }
}
