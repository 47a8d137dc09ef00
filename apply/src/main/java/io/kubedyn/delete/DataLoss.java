package io.kubedyn.delete;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Knows the kinds whose deletion destroys more than the object, and so needs leave. */
@Internal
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

  /** Why to spare each of these objects that needs it: the risky ones, and whatever owns those. */
  public static Map<ObjectRef, String> toSpare(List<KubeObject> objects) {
    Map<String, KubeObject> byUid = new HashMap<>();
    objects.forEach(object -> object.uid().ifPresent(uid -> byUid.put(uid, object)));
    Map<ObjectRef, String> spared = new LinkedHashMap<>();
    Deque<KubeObject> queue = new ArrayDeque<>();
    for (KubeObject object : objects) {
      if (isRisked(object.gvk())) {
        spared.put(
            object.ref(),
            "deleting it would destroy "
                + LOSSES.get(object.gvk().groupKind())
                + ", and data loss is not allowed");
        queue.add(object);
      }
    }
    for (KubeObject kept = queue.poll(); kept != null; kept = queue.poll()) {
      for (OwnerReference reference : kept.ownerReferences()) {
        KubeObject owner = byUid.get(reference.uid());
        if (owner != null
            && spared.putIfAbsent(owner.ref(), "it owns " + kept.ref() + ", which is spared")
                == null) {
          queue.add(owner);
        }
      }
    }
    return spared;
  }
}
