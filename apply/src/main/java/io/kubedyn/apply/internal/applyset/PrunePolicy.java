package io.kubedyn.apply.internal.applyset;

import io.kubedyn.apply.internal.order.Bundle;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.delete.internal.run.DataLoss;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides which of a set's former members must stay all the same. */
public final class PrunePolicy {
  private PrunePolicy() {}

  /**
   * Why to spare each of these that needs it.
   *
   * @param former the members that the input lacks
   * @param kept the owners of each object that was just applied
   */
  public static Map<ObjectRef, String> toSpare(
      ApplySet set,
      List<KubeObject> former,
      Map<ObjectRef, List<OwnerReference>> kept,
      boolean allowDataLoss) {
    Map<ObjectRef, String> spared = new LinkedHashMap<>();
    for (KubeObject object : former) {
      if (isOptedOut(object)) {
        spared.put(object.ref(), "it has the annotation " + ApplySet.OPT_OUT + "=disabled");
      } else if (object.labels().containsKey(ApplySet.ID)) {
        spared.put(object.ref(), "it is the parent of another set");
      } else if (set.isHome(object.ref())) {
        spared.put(object.ref(), "it holds the set's parent");
      } else if (!allowDataLoss && DataLoss.isRisked(object.gvk())) {
        spared.put(object.ref(), DataLoss.reason(object.gvk()));
      }
    }
    // What stays must not go with its namespace, its CRD or its owner.
    Map<ObjectRef, List<OwnerReference>> staying = new LinkedHashMap<>(kept);
    for (boolean grew = true; grew; ) {
      former.stream()
          .filter(object -> spared.containsKey(object.ref()))
          .forEach(object -> staying.put(object.ref(), object.ownerReferences()));
      grew = false;
      for (KubeObject object : former) {
        Optional<ObjectRef> held =
            spared.containsKey(object.ref())
                ? Optional.empty()
                : staying.entrySet().stream()
                    .filter(e -> takesWithIt(object, e.getKey(), e.getValue()))
                    .map(Map.Entry::getKey)
                    .findFirst();
        held.ifPresent(
            ref -> spared.put(object.ref(), "deleting it would take " + ref + " with it"));
        grew |= held.isPresent();
      }
    }
    return spared;
  }

  public static boolean isOptedOut(KubeObject object) {
    return "disabled".equals(object.annotations().get(ApplySet.OPT_OUT));
  }

  private static boolean takesWithIt(
      KubeObject object, ObjectRef other, List<OwnerReference> ownersOfOther) {
    return switch (object.gvk().groupKind()) {
          case "Namespace" -> other.namespace().equals(Optional.of(object.name()));
          case Bundle.CRD -> Bundle.definedKind(object).equals(other.gvk().groupKind());
          default -> false;
        }
        || ownersOfOther.stream().anyMatch(owner -> object.uid().equals(Optional.of(owner.uid())));
  }
}
