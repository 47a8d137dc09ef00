package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The owner in one pass: the marks that it leaves on its components, and the writes to it. */
final class Owner {
  /** Users store this mark, so it never changes. */
  private static final String UID_ANNOTATION = "kubedyn.io/owner-uid";

  /**
   * Beside the UID: a JSON list of the owner's apiVersion, kind, namespace and name. Release 0.1.0
   * wrote none.
   */
  private static final String NAME_ANNOTATION = "kubedyn.io/owner";

  /** As the pass was given it. */
  final KubeObject object;

  private final String uid;
  private final ReconcileSettings settings;
  private final Cluster cluster;
  private final PassReads reads;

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
    this.uid = object.uid().orElseThrow();
  }

  /** Where components go that name no namespace. */
  String namespace() {
    return object.namespace().orElse(cluster.connection().defaultNamespace());
  }

  /**
   * With the cache's labels, and a controller reference where Kubernetes allows one, or else the
   * annotations.
   */
  KubeObject mark(KubeObject given) {
    KubeObject component = given;
    for (Map.Entry<String, String> label : settings.labels().entrySet()) {
      component = component.withLabel(label.getKey(), label.getValue());
    }
    if (object.namespace().isPresent() && !object.namespace().equals(component.namespace())) {
      return component
          .withAnnotation(UID_ANNOTATION, uid)
          .withAnnotation(
              NAME_ANNOTATION,
              Json.write(
                  Models.toTree(
                      List.of(
                          object.apiVersion(),
                          object.kind(),
                          object.namespace().get(),
                          object.name()))));
    }
    if (component.ownerReferences().stream()
        .anyMatch(owner -> owner.uid().equals(uid) && owner.isController())) {
      return component;
    }
    List<Object> references = new ArrayList<>(referencesBut(component, uid::equals));
    references.add(
        Map.of(
            "apiVersion",
            object.apiVersion(),
            "kind",
            object.kind(),
            "name",
            object.name(),
            "uid",
            uid,
            "controller",
            true,
            "blockOwnerDeletion",
            true));
    return component.with("metadata.ownerReferences", references);
  }

  /** Without the marks of whichever owner controls it. */
  static KubeObject unmarked(KubeObject live) {
    Set<String> controllers =
        live.ownerReferences().stream()
            .filter(OwnerReference::isController)
            .map(OwnerReference::uid)
            .collect(toSet());
    return (controllers.isEmpty()
            ? live
            : live.with("metadata.ownerReferences", referencesBut(live, controllers::contains)))
        .without(FieldPath.of("metadata", "annotations", UID_ANNOTATION))
        .without(FieldPath.of("metadata", "annotations", NAME_ANNOTATION));
  }

  boolean owns(KubeObject live) {
    return rivalOf(live).isEmpty()
        && (uid.equals(live.annotations().get(UID_ANNOTATION))
            || live.ownerReferences().stream().anyMatch(OwnerReference::isController));
  }

  /** Who else controls an object. The reference is empty if the mark does not say who it is. */
  record Rival(String uid, Optional<ObjectRef> ref) {
    @Override
    public String toString() {
      return ref.map(known -> known.gvk().kind() + " " + known.name())
          .orElse("the owner with UID " + uid);
    }
  }

  Optional<Rival> rivalOf(KubeObject live) {
    return live.ownerReferences().stream()
        .filter(owner -> owner.isController() && !owner.uid().equals(uid))
        .findFirst()
        .map(
            owner ->
                new Rival(
                    owner.uid(),
                    refOf(
                        () ->
                            List.of(
                                owner.apiVersion(),
                                owner.kind(),
                                live.namespace().orElse(""),
                                owner.name()))))
        .or(
            () ->
                Optional.ofNullable(live.annotations().get(UID_ANNOTATION))
                    .filter(other -> !other.equals(uid))
                    .map(
                        other ->
                            new Rival(
                                other,
                                refOf(
                                    () ->
                                        Json.strings(
                                            Json.parse(
                                                live.annotations()
                                                    .getOrDefault(NAME_ANNOTATION, "[]")))))));
  }

  /** Whether the server says that a rival no longer exists. */
  boolean isGone(Rival rival) {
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

  synchronized KubeObject latest() {
    return latest;
  }

  /** Changes the owner's metadata, unless it is as wanted or gone. */
  synchronized void edit(UnaryOperator<KubeObject> change) {
    ResourceClient client = cluster.client(object.ref()).fieldManager(settings.fieldManager);
    Edits.retryingConflicts(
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

  private static List<JsonObject> referencesBut(KubeObject object, Predicate<String> uids) {
    return Json.objects(object.get("metadata.ownerReferences").orElse(null)).stream()
        .filter(other -> !uids.test(Json.text(other, "uid")))
        .toList();
  }

  private static Optional<ObjectRef> refOf(Supplier<List<String>> mark) {
    try {
      List<String> parts = mark.get();
      return parts.size() == 4
          ? Optional.of(
              ObjectRef.of(
                  GroupVersionKind.of(parts.get(0), parts.get(1)), parts.get(2), parts.get(3)))
          : Optional.empty();
    } catch (JsonParseException | InvalidInputException e) {
      return Optional.empty();
    }
  }
}
