package io.kubedyn.delete.internal.guard;

import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Bundle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which objects must not be deleted for their own sake.
 *
 * @param addedKinds the kinds that the user protects besides the usual ones
 */
public record Protection(
    KeepMarks.Purpose purpose, boolean allowDataLoss, List<KindName> addedKinds) {
  static final String NAMESPACE = "Namespace";
  static final String CLAIM = "PersistentVolumeClaim";
  static final String VOLUME = "PersistentVolume";
  static final String API_BINDING = "APIBinding.apis.kcp.io";

  /** What goes with an object of each kind that holds data. */
  private static final Map<String, String> LOSSES =
      Map.ofEntries(
          Map.entry(NAMESPACE, "everything in it"),
          Map.entry(Bundle.CRD, "all objects of its kind"),
          Map.entry(CLAIM, "its volume's data"),
          Map.entry(VOLUME, "its data"),
          Map.entry("Workspace.tenancy.kcp.io", "everything in it"),
          Map.entry(API_BINDING, "all objects of the kinds that it binds"));

  /** Controllers copy their owner's marks to these, where they outlast the mark on the owner. */
  private static final Set<String> INHERITING =
      Set.of(
          "ControllerRevision.apps",
          "EndpointSlice.discovery.k8s.io",
          "Endpoints",
          "ReplicaSet.apps");

  /** The same protection, for another kind of deletion. */
  public Protection during(KeepMarks.Purpose other) {
    return new Protection(other, allowDataLoss, addedKinds);
  }

  /** The usual kinds that hold data, and those that the user added. */
  List<KindName> kinds() {
    return Stream.concat(LOSSES.keySet().stream().sorted().map(KindName::of), addedKinds.stream())
        .toList();
  }

  /** Whether objects of this kind are deleted only where data loss is allowed. */
  public boolean holdsData(GroupVersionKind gvk) {
    return LOSSES.containsKey(gvk.groupKind())
        || addedKinds.stream().anyMatch(kind -> kind.matches(gvk));
  }

  /** Why the object must not be deleted. */
  public Optional<String> reason(KubeObject object) {
    Optional<String> mark =
        KeepMarks.find(object, purpose)
            .filter(found -> purpose != KeepMarks.Purpose.HOOK || !Annotations.isHook(object))
            .map(text -> "it has " + text);
    if (mark.isPresent() || allowDataLoss || !holdsData(object.gvk())) {
      return mark;
    }
    String loss = LOSSES.get(object.gvk().groupKind());
    return Optional.of(
        (loss == null ? "its kind is protected" : "deleting it would destroy " + loss)
            + ", and data loss is not allowed");
  }

  /** Why an object that nobody asked to delete must not go with another. */
  Optional<String> reasonForBystander(KubeObject object) {
    if (!allowDataLoss && object.labels().containsKey(SetMarks.ID)) {
      return Optional.of("it is the parent of a prune set");
    }
    if (!allowDataLoss && !object.isBeingDeleted() && isOfABundle(object)) {
      return Optional.of("it is a member of a set or Helm release");
    }
    return object.isBeingDeleted()
            || (INHERITING.contains(object.gvk().groupKind()) && !holdsData(object.gvk()))
        ? Optional.empty()
        : isEphemeral(object)
            ? new Protection(purpose, true, addedKinds).reason(object)
            : reason(object);
  }

  /**
   * The claim of a generic ephemeral volume, which goes whenever its pod is replaced. Kubernetes
   * itself has given it to the pod, and named it after the pod.
   */
  static boolean isEphemeral(KubeObject object) {
    return object.gvk().groupKind().equals(CLAIM)
        && ManagedFields.isSetByControlPlane(object, FieldPath.of("metadata", "ownerReferences"))
        && object.ownerReferences().stream()
            .anyMatch(
                owner ->
                    owner.isController()
                        && owner.apiVersion().equals("v1")
                        && owner.kind().equals("Pod")
                        && object.name().startsWith(owner.name() + "-"));
  }

  private static boolean isOfABundle(KubeObject object) {
    return (object.labels().containsKey(SetMarks.PART_OF)
            && !ManagedFields.appliersOf(object, SetMarks.MEMBER_LABEL).isEmpty())
        || (object.get(SetMarks.HELM_RELEASE).isPresent()
            && (!SetMarks.mayInheritLabels(object)
                || ManagedFields.managersOf(object, SetMarks.HELM_RELEASE).contains("helm")));
  }
}
