package io.kubedyn.reconcile;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.ConfigReferences;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.retry.Races;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The owner in one pass: its latest state, and the writes to it. */
final class Owner {
  /**
   * With the owner's UID, names an annotation that is there once a pass has written the record, or
   * tried to. On a copy of the owner, it so names the record that may have been copied too.
   */
  private static final String NEEDS_RECORD = "record.kubedyn.io/";

  /** As the pass was given it. */
  final KubeObject object;

  final OwnerMarks marks;
  private final ReconcileSettings settings;
  private final Cluster cluster;
  private final PassReads reads;

  @Nullable private volatile GuardedComponents guarded;

  // Guarded by this.
  private KubeObject latest;
  private boolean confirmed;
  private boolean gone;

  Owner(ReconcileSettings settings, PassReads reads, KubeObject object) {
    this.settings = settings;
    this.cluster = settings.cluster;
    this.reads = reads;
    this.object = object;
    this.latest = object;
    this.marks = new OwnerMarks(object, settings.labels(), this::needsGuard, this::isProtected);
  }

  /** Whether a component must outlive the owner for its own sake. */
  boolean isProtected(KubeObject component) {
    return settings.protection(KeepMarks.Purpose.UNINSTALL).reason(component).isPresent();
  }

  OwnerRecord record() {
    return new OwnerRecord(settings, object);
  }

  boolean needsRecord() {
    return object.annotations().containsKey(NEEDS_RECORD + object.uid().orElseThrow());
  }

  static KubeObject needingRecord(KubeObject live) {
    return live.withAnnotation(NEEDS_RECORD + live.uid().orElseThrow(), "needed");
  }

  /** The records of the owners that this one is a copy of, as they would be named here. */
  Stream<OwnerRecord> originalsRecords() {
    return object.annotations().keySet().stream()
        .filter(key -> key.startsWith(NEEDS_RECORD))
        .map(key -> key.substring(NEEDS_RECORD.length()))
        .filter(uid -> !object.uid().equals(Optional.of(uid)))
        .map(uid -> new OwnerRecord(settings, object.with("metadata.uid", uid)));
  }

  /** From now on, the marks give these components no reference. */
  void guard(GuardedComponents components) {
    guarded = components;
  }

  private boolean needsGuard(KubeObject component) {
    GuardedComponents known = guarded;
    // The clean-up step may read its credentials.
    return known != null
        && (known.contains(component)
            || (settings.cleanUp != null && ConfigReferences.isConfig(component.ref())));
  }

  /** Where components go that name no namespace. */
  String namespace() {
    return object.namespace().orElse(cluster.connection().defaultNamespace());
  }

  /** Whether the server says that a rival no longer exists. */
  boolean isGone(OwnerMarks.NamedOwner rival) {
    try {
      ObjectRef ref = rival.ref().orElse(null);
      ResourceType type = ref == null ? null : cluster.typeInAnyVersion(ref.gvk()).orElse(null);
      return ref != null
          && type != null
          && ResourceClient.of(cluster.connection(), type)
              .beside(ref)
              .metadataOnly()
              .get(ref.name())
              .filter(live -> live.uid().equals(Optional.of(rival.uid())))
              .isEmpty();
    } catch (ForbiddenException | InvalidInputException e) {
      return false;
    }
  }

  /** Asks the server, as the caller's copy may be stale: so only before something is taken on. */
  synchronized boolean isGoing() {
    try {
      return object.isBeingDeleted() || confirm().map(KubeObject::isBeingDeleted).orElse(true);
    } catch (ForbiddenException e) {
      confirmed = true;
      return false;
    }
  }

  /** The owner as the server has had it during this pass; empty if it is gone. */
  synchronized Optional<KubeObject> confirm() {
    if (!confirmed) {
      read();
    }
    return gone ? Optional.empty() : Optional.of(latest);
  }

  /** Has the next answer come from the server, as the owner may have been deleted since. */
  synchronized void distrust() {
    confirmed = false;
  }

  synchronized KubeObject latest() {
    return latest;
  }

  /**
   * Whether a deletion may rest on the owner as the pass was given it. Its own cannot be undone.
   */
  boolean isCurrent() {
    return object.isBeingDeleted()
        || confirm().filter(now -> now.generation().equals(object.generation())).isPresent();
  }

  /** Changes the owner's metadata, unless it is as wanted or gone. */
  synchronized void edit(UnaryOperator<KubeObject> change) {
    ResourceClient client = cluster.client(object.ref()).fieldManager(settings.fieldManager);
    Races.retry(
        cluster.connection(),
        () -> {
          KubeObject next = change.apply(latest);
          try {
            if (!gone && !next.equals(latest)) {
              // A model may lack the version, and the write must be conditional.
              if (latest.isMetadataOnly() || latest.resourceVersion().isEmpty()) {
                read();
                edit(change);
                return latest;
              }
              latest = reads.writingOwner(() -> Edits.write(client, latest, next));
              confirmed = true;
            }
          } catch (NotFoundException e) {
            gone = true;
            confirmed = true;
          } catch (ConflictException e) {
            read();
            throw e;
          }
          return latest;
        });
  }

  private void read() {
    Optional<KubeObject> live =
        cluster
            .client(object.ref())
            .get(object.name())
            .filter(found -> found.uid().equals(object.uid()));
    gone = live.isEmpty();
    latest = live.orElse(latest);
    confirmed = true;
  }
}
