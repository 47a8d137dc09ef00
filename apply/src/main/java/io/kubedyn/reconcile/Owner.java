package io.kubedyn.reconcile;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.Nullable;

/** The owner of a pass, and the marks that tie objects to it. */
final class Owner {
  /** Stored in users' clusters, so it never changes. */
  private static final String UID_ANNOTATION = "kubedyn.io/owner-uid";

  final KubeObject object;
  private final String uid;
  private final Cluster cluster;
  @Nullable private volatile Boolean going;

  Owner(Cluster cluster, KubeObject object) {
    this.cluster = cluster;
    this.object = object;
    this.uid = object.uid().orElseThrow();
  }

  /** Where components go that name no namespace. */
  String namespace() {
    return object.namespace().orElse(cluster.connection().defaultNamespace());
  }

  /** With a controller reference where Kubernetes allows one, and otherwise with the annotation. */
  KubeObject mark(KubeObject component) {
    if (object.namespace().isPresent() && !object.namespace().equals(component.namespace())) {
      return component.withAnnotation(UID_ANNOTATION, uid);
    }
    if (component.ownerReferences().stream()
        .anyMatch(owner -> owner.uid().equals(uid) && owner.isController())) {
      return component;
    }
    List<Object> references =
        new ArrayList<>(
            Json.objects(component.get("metadata.ownerReferences").orElse(null)).stream()
                .filter(other -> !Json.text(other, "uid").equals(uid))
                .toList());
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

  boolean owns(KubeObject live) {
    return rivalOf(live).isEmpty()
        && (uid.equals(live.annotations().get(UID_ANNOTATION))
            || live.ownerReferences().stream().anyMatch(OwnerReference::isController));
  }

  /** Who else controls an object. */
  Optional<String> rivalOf(KubeObject live) {
    return live.ownerReferences().stream()
        .filter(owner -> owner.isController() && !owner.uid().equals(uid))
        .map(OwnerReference::toString)
        .findFirst()
        .or(
            () ->
                Optional.ofNullable(live.annotations().get(UID_ANNOTATION))
                    .filter(other -> !other.equals(uid))
                    .map(other -> "the owner with UID " + other));
  }

  /** Asks the server, as the caller's copy may be stale: so only before something is taken on. */
  boolean isGoing() {
    Boolean known = going;
    if (known == null) {
      known = object.isBeingDeleted() || isGoingOnServer();
      going = known;
    }
    return known;
  }

  private boolean isGoingOnServer() {
    try {
      return cluster
          .client(object.ref())
          .metadataOnly()
          .get(object.name())
          .filter(live -> live.uid().equals(object.uid()) && !live.isBeingDeleted())
          .isEmpty();
    } catch (ForbiddenException e) {
      return false;
    }
  }
}
