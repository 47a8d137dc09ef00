package io.kubedyn.delete.internal.run;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.delete.internal.owners.OwnerGraph;
import io.kubedyn.delete.internal.owners.OwnershipSnapshot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Knows the kinds whose deletion destroys more than the object, and so needs leave. */
public final class DataLoss {
  private static final Map<String, String> LOSSES =
      Map.of(
          "Namespace",
          "everything in it",
          "CustomResourceDefinition.apiextensions.k8s.io",
          "all objects of its kind",
          "PersistentVolumeClaim",
          "its volume's data");

  private DataLoss() {}

  public static boolean isRisked(GroupVersionKind gvk) {
    return LOSSES.containsKey(gvk.groupKind());
  }

  /** Why an object of a risky kind is left alone. */
  public static String reason(GroupVersionKind gvk) {
    return "deleting it would destroy "
        + LOSSES.get(gvk.groupKind())
        + ", and data loss is not allowed";
  }

  /**
   * Why to spare each of these objects that needs it: the risky ones, and those whose deletion
   * would make the garbage collector take a risky one.
   */
  public static Map<ObjectRef, String> toSpare(Cluster cluster, List<KubeObject> objects) {
    Map<ObjectRef, String> spared = new LinkedHashMap<>();
    Map<String, KubeObject> others = new LinkedHashMap<>();
    for (KubeObject object : objects) {
      if (isRisked(object.gvk())) {
        spared.put(object.ref(), reason(object.gvk()));
      } else {
        others.put(OwnerGraph.uid(object), object);
      }
    }
    if (others.isEmpty()) {
      return spared;
    }
    Map<String, KubeObject> doomed =
        new OwnershipSnapshot(cluster, others.values().stream().map(KubeObject::ref).toList())
            .doomedBy(others.keySet());
    for (KubeObject risky : doomed.values()) {
      if (isRisked(risky.gvk())) {
        for (String uid : ancestors(risky, doomed)) {
          Optional.ofNullable(others.get(uid))
              .ifPresent(
                  owner ->
                      spared.putIfAbsent(
                          owner.ref(),
                          "it owns " + risky.ref() + ", and data loss is not allowed"));
        }
      }
    }
    return spared;
  }

  private static Set<String> ancestors(KubeObject object, Map<String, KubeObject> byUid) {
    Set<String> ancestors = new LinkedHashSet<>();
    Deque<KubeObject> queue = new ArrayDeque<>(List.of(object));
    for (KubeObject next = queue.poll(); next != null; next = queue.poll()) {
      next.ownerReferences().stream()
          .map(OwnerReference::uid)
          .filter(ancestors::add)
          .map(byUid::get)
          .filter(Objects::nonNull)
          .forEach(queue::add);
    }
    return ancestors;
  }
}
