package io.kubedyn.reconcile;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.internal.retry.Races;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A ConfigMap that an owner owns, for what the owner itself cannot keep. Its data outlasts a
 * replace of the owner. Its owner reference is lost if the owner is deleted without its dependents,
 * which nothing else shows for long.
 *
 * <p>If a deletion depends on it, it is {@linkplain #protect protected} by the reconciler's
 * finalizer, so that it is still there however the owner went. Otherwise an operator that may not
 * use ConfigMaps does without it.
 */
final class OwnerRecord {
  static final GroupVersionKind KIND = GroupVersionKind.of("v1", "ConfigMap");

  /** For a cluster-scoped owner. It cannot be deleted, so no record can hold up its deletion. */
  static final String CLUSTER_NAMESPACE = "default";

  /** Is {@code true} on a record that a deletion depends on. */
  static final String LABEL = "kubedyn.io/owner-record";

  private static final ResourceType CONFIG_MAPS = ResourceType.namespaced(KIND, "configmaps");
  private static final String PREFIX = "kubedyn-owner-";
  private static final String COMPONENTS = "data.components";
  private static final String OWNERS_LABELS = "data.labels";

  /** Its own UID, which a copy from a backup or another cluster does not have. */
  private static final String UID = "data.uid";

  private final ReconcileSettings settings;
  private final Connection connection;
  private final ResourceClient client;
  private final KubeObject empty;
  private final Map<String, String> ownersLabels;

  OwnerRecord(ReconcileSettings settings, KubeObject owner) {
    this.settings = settings;
    this.connection = settings.cluster.connection();
    this.ownersLabels = owner.labels();
    this.empty =
        KubeObject.of("v1", "ConfigMap", PREFIX + owner.uid().orElseThrow())
            .withNamespace(owner.namespace().orElse(CLUSTER_NAMESPACE))
            .with("metadata.labels", settings.labels())
            .withOwner(owner);
    this.client =
        ResourceClient.of(connection, CONFIG_MAPS)
            .beside(empty.ref())
            .fieldManager(settings.fieldManager);
  }

  /** An operator for ConfigMaps must not take it for an owner, which would get a record too. */
  static boolean isOne(ObjectRef ref) {
    return ref.gvk().equals(KIND) && ref.name().startsWith(PREFIX);
  }

  /** Whether it was there before its owner was deleted, so that its reference tells how. */
  static boolean predatesDeletion(KubeObject live) {
    return live.string(UID).equals(live.uid());
  }

  static Optional<String> componentsIn(KubeObject live) {
    return live.string(COMPONENTS);
  }

  static Map<String, String> ownersLabelsIn(KubeObject live) {
    return Json.stringMap(Json.parse(live.string(OWNERS_LABELS).orElse("{}")));
  }

  ObjectRef ref() {
    return empty.ref();
  }

  /**
   * Creates it if it is missing, with the marks by which it is found once the owner is gone. Throws
   * if that is refused.
   */
  KubeObject keep(PassReads reads, OwnerMarks marks, ComponentRecord components) {
    UnaryOperator<KubeObject> change =
        live ->
            marks
                .withAnnotations(live)
                .withLabel(LABEL, "true")
                .with(COMPONENTS, components.toText())
                .with(OWNERS_LABELS, Json.write(Models.toTree(new TreeMap<>(ownersLabels))));
    return needed(
        () ->
            reads
                .component(client, empty)
                .filter(live -> change.apply(live).equals(live))
                .orElseGet(() -> reads.writing(empty.ref(), () -> write(change), Optional::of)));
  }

  boolean isProtected(KubeObject live) {
    return predatesDeletion(live) && live.finalizers().contains(settings.finalizer);
  }

  /** The caller has seen, after {@link #keep}, that the owner is not being deleted. */
  void protect(PassReads reads, String finalizer) {
    UnaryOperator<KubeObject> change =
        live -> FinalizerEdits.with(live, finalizer).with(UID, live.uid().orElseThrow());
    var unused =
        needed(
            () ->
                reads.writing(
                    empty.ref(),
                    () -> Edits.untilWritten(connection, client, empty.name(), change),
                    Optional::of));
  }

  Optional<KubeObject> read() {
    try {
      return readForSure();
    } catch (ForbiddenException e) {
      return Optional.empty();
    }
  }

  /** As {@link #read}, but throws if that is forbidden. */
  Optional<KubeObject> readForSure() {
    return client.get(empty.name());
  }

  /** Creates it if need be. */
  void edit(UnaryOperator<KubeObject> change) {
    try {
      var unused = write(change);
    } catch (ForbiddenException e) {
      warn(e);
    }
  }

  /** Lets it go with its owner. If the garbage collector will not take it, it is deleted. */
  void release(KubeObject live, String finalizer, boolean isOrphaned) {
    try {
      // First, so that a pass that is killed leaves the finalizer, by which the next one finds it.
      if ((isOrphaned || live.ownerReferences().isEmpty()) && !live.isBeingDeleted()) {
        delete(live);
      }
      if (live.finalizers().contains(finalizer)) {
        var unused =
            Edits.untilWritten(
                connection, client, empty.name(), now -> FinalizerEdits.without(now, finalizer));
      }
    } catch (NotFoundException goneMeanwhile) {
      // That was the aim.
    }
  }

  /** A copy says nothing of its owner, whose components may wait to be adopted. */
  void releaseIfCopy(String finalizer) {
    read()
        .filter(live -> live.get(UID).isPresent() && !predatesDeletion(live))
        .ifPresent(copy -> release(copy, finalizer, false));
  }

  private void delete(KubeObject live) {
    try {
      var unused = ConditionalDelete.byUid(client, live, DeleteOptions.defaults());
    } catch (ForbiddenException e) {
      warn(e);
    }
  }

  private KubeObject write(UnaryOperator<KubeObject> change) {
    return Races.retry(
        connection,
        () ->
            client
                .get(empty.name())
                .map(live -> Edits.write(client, live, change.apply(live)))
                .orElseGet(() -> client.create(change.apply(empty))));
  }

  private static KubeObject needed(Supplier<KubeObject> write) {
    try {
      return write.get();
    } catch (StatusException | UnavailableException e) {
      throw Failures.reworded(
          e, "cannot write the owner's record, which its deletion needs: " + e.getMessage());
    }
  }

  private static void warn(ForbiddenException refusal) {
    Callbacks.log().warn("Cannot keep an owner's record: {}", refusal.getMessage());
  }
}
