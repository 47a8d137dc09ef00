package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.HashSet;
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
  UnaryOperator<KubeObject> prepare(List<KubeObject> wanted, ComponentRecord all) {
    String finalizer = settings.finalizer;
    if (finalizer == null || owner.object.isBeingDeleted()) {
      owner.guard(guarded(wanted.stream().map(this::inNamespace).toList(), Set.of()));
      return UnaryOperator.identity();
    }
    Set<Identity> declared = wanted.stream().map(each -> Identity.of(each.ref())).collect(toSet());
    Set<KubeObject> unread = new HashSet<>();
    List<KubeObject> states =
        Stream.concat(wanted.stream(), all.without(declared).stubs().stream())
            .flatMap(component -> statesOf(component, unread::add))
            .toList();
    GuardedComponents guarded = guarded(states, unread);
    // Where no reference is lost, only the record can show an orphaning delete.
    boolean needsRecord =
        settings.cleanUp != null
            || !unread.isEmpty()
            || !guarded.isEmpty()
            || states.stream().anyMatch(owner.marks::needsFinalizer);
    if (needsRecord) {
      record().keep(reads, all);
    }
    owner.guard(guarded);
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

  private GuardedComponents guarded(List<KubeObject> states, Set<KubeObject> unread) {
    return new GuardedComponents(
        states,
        state -> unread.contains(state) || owner.isProtected(state),
        settings.finalizer != null,
        settings.allowDataLoss);
  }

  /** As it is wanted; a workload also as it is live, where it may have a keep mark or a policy. */
  private Stream<KubeObject> statesOf(KubeObject component, Consumer<KubeObject> unread) {
    try {
      ResourceType type = reads.type(component.gvk()).orElse(null);
      if (type == null) {
        return Stream.empty();
      }
      KubeObject placed = Attempts.placed(component, type, owner);
      ResourceClient client =
          ResourceClient.of(settings.cluster.connection(), type).beside(placed.ref());
      return Stage.of(type.gvk()).mayRunPods()
          ? Stream.concat(Stream.of(placed), reads.component(client, placed).stream())
          : Stream.of(placed);
    } catch (KindNotServedException removedMeanwhile) {
      return Stream.empty();
    } catch (UnavailableException | StatusException e) {
      unread.accept(inNamespace(component)); // Its API may be back before its turn comes.
      return Stream.of(inNamespace(component));
    }
  }

  private KubeObject inNamespace(KubeObject component) {
    return component.withNamespace(component.namespace().orElse(owner.namespace()));
  }

  /** Whether Kubernetes has removed the references of the owner's dependents. */
  private boolean hasOrphaned() {
    List<KubeObject> records = record().readAll();
    if (!records.isEmpty()) {
      return records.stream().anyMatch(live -> !owner.marks.isReferredToBy(live));
    }
    boolean wasReleased = false;
    for (KubeObject component : components) {
      KubeObject live = liveStateOf(component).orElse(null);
      if (live != null && owner.marks.isReferredToBy(live)) {
        wasReleased = false;
        break;
      }
      wasReleased |= live != null && isReleased(live);
    }
    lacksRecord = true;
    return wasReleased && !owner.latest().finalizers().contains("foregroundDeletion");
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
