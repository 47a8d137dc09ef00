package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The marks that an owner leaves on its components, and what the marks on a live object say. Does
 * no I/O.
 */
final class OwnerMarks {
  /** Users store this mark, so it never changes. */
  private static final String UID_ANNOTATION = "kubedyn.io/owner-uid";

  /**
   * Beside the UID: a JSON list of the owner's apiVersion, kind, namespace and name. Release 0.1.0
   * wrote none.
   */
  private static final String NAME_ANNOTATION = "kubedyn.io/owner";

  private final KubeObject object;
  private final String uid;
  private final Map<String, String> labels;
  private final Predicate<KubeObject> needsGuard;
  private final Predicate<KubeObject> isProtected;

  /**
   * @param labels what every component also gets
   * @param needsGuard whether a component may go only through the guard
   * @param isProtected whether a component must outlive its owner
   */
  OwnerMarks(
      KubeObject owner,
      Map<String, String> labels,
      Predicate<KubeObject> needsGuard,
      Predicate<KubeObject> isProtected) {
    this.needsGuard = needsGuard;
    this.isProtected = isProtected;
    this.object = owner;
    this.uid = owner.uid().orElseThrow();
    this.labels = labels;
  }

  KubeObject mark(KubeObject given) {
    return mark(given, given);
  }

  /**
   * With the cache's labels, and a controller reference if the garbage collector can and may delete
   * it, or else the annotations.
   */
  KubeObject mark(KubeObject given, KubeObject live) {
    KubeObject component = given;
    for (Map.Entry<String, String> label : labels.entrySet()) {
      component = component.withLabel(label.getKey(), label.getValue());
    }
    if (isOutOfReach(component) || mustNotBeCollected(component) || mustNotBeCollected(live)) {
      return withoutReference(component);
    }
    // They would still claim it once an orphaning delete has taken the reference.
    if (uid.equals(component.annotations().get(UID_ANNOTATION))) {
      component = withoutAnnotations(component);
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

  /** Whether only a finalizer can delete it with its owner. */
  boolean needsFinalizer(KubeObject component) {
    return isOutOfReach(component) && !isProtected.test(component);
  }

  /** Whether the garbage collector would take it with its owner, although it must not. */
  boolean isEndangered(KubeObject live) {
    return isReferredToBy(live) && mustNotBeCollected(live);
  }

  private boolean mustNotBeCollected(KubeObject component) {
    return needsGuard.test(component) || isProtected.test(component);
  }

  /**
   * Whether it has lost the reference that an owner's own component has. One that is older than the
   * owner may be left from an earlier owner.
   */
  boolean hasLostItsReference(KubeObject live) {
    return !isOutOfReach(live)
        && !isProtected.test(live)
        && !owns(live)
        && rivalOf(live).isEmpty()
        && creationOf(live).compareTo(creationOf(object)) >= 0;
  }

  /** The server's form of a time sorts as text. */
  private static String creationOf(KubeObject object) {
    return object.string("metadata.creationTimestamp").orElse("");
  }

  /** Still the owner's, by the annotations, but safe from the garbage collector. */
  KubeObject withoutReference(KubeObject component) {
    return withAnnotations(
        isReferredToBy(component)
            ? component.with("metadata.ownerReferences", referencesBut(component, uid::equals))
            : component);
  }

  KubeObject withAnnotations(KubeObject dependent) {
    return dependent
        .withAnnotation(UID_ANNOTATION, uid)
        .withAnnotation(
            NAME_ANNOTATION,
            Json.write(
                Models.toTree(
                    List.of(
                        object.apiVersion(),
                        object.kind(),
                        object.namespace().orElse(""),
                        object.name()))));
  }

  boolean isReferredToBy(KubeObject live) {
    return live.ownerReferences().stream().anyMatch(owner -> owner.uid().equals(uid));
  }

  /** Kubernetes allows no reference to an owner in another namespace. */
  private boolean isOutOfReach(KubeObject component) {
    return object.namespace().isPresent() && !object.namespace().equals(component.namespace());
  }

  /** Without the marks of whichever owner controls it. */
  static KubeObject unmarked(KubeObject live) {
    Set<String> controllers =
        live.ownerReferences().stream()
            .filter(OwnerReference::isController)
            .map(OwnerReference::uid)
            .collect(toSet());
    return withoutAnnotations(
        controllers.isEmpty()
            ? live
            : live.with("metadata.ownerReferences", referencesBut(live, controllers::contains)));
  }

  private static KubeObject withoutAnnotations(KubeObject component) {
    return component
        .without(FieldPath.of("metadata", "annotations", UID_ANNOTATION))
        .without(FieldPath.of("metadata", "annotations", NAME_ANNOTATION));
  }

  boolean owns(KubeObject live) {
    return rivalOf(live).isEmpty()
        && (uid.equals(live.annotations().get(UID_ANNOTATION))
            || live.ownerReferences().stream().anyMatch(OwnerReference::isController));
  }

  /** The owner that a mark names. The reference is empty if the mark does not say who it is. */
  record NamedOwner(String uid, Optional<ObjectRef> ref) {
    @Override
    public String toString() {
      return ref.map(known -> known.gvk().kind() + " " + known.name())
          .orElse("the owner with UID " + uid);
    }
  }

  Optional<NamedOwner> rivalOf(KubeObject live) {
    return live.ownerReferences().stream()
        .filter(owner -> owner.isController() && !owner.uid().equals(uid))
        .findFirst()
        .map(
            owner ->
                new NamedOwner(
                    owner.uid(),
                    refOf(
                        () ->
                            List.of(
                                owner.apiVersion(),
                                owner.kind(),
                                live.namespace().orElse(""),
                                owner.name()))))
        .or(() -> annotatedOwnerOf(live).filter(other -> !other.uid().equals(uid)));
  }

  static Optional<NamedOwner> annotatedOwnerOf(KubeObject live) {
    String name = live.annotations().getOrDefault(NAME_ANNOTATION, "[]");
    return Optional.ofNullable(live.annotations().get(UID_ANNOTATION))
        .map(uid -> new NamedOwner(uid, refOf(() -> Json.strings(Json.parse(name)))));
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
