package io.kubedyn.delete.internal.owners;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.OwnerReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** Who owns whom, and so what the garbage collector will take. Goes by UID, and ends on cycles. */
public final class OwnerIndex {
  private final Map<String, List<KubeObject>> byOwner = new HashMap<>();

  public OwnerIndex(Collection<KubeObject> objects) {
    for (KubeObject object : objects) {
      object
          .ownerReferences()
          .forEach(
              owner -> byOwner.computeIfAbsent(owner.uid(), uid -> new ArrayList<>()).add(object));
    }
  }

  public static String uid(KubeObject object) {
    return object.uid().orElseGet(object.ref()::toString);
  }

  /** As {@link GroupVersionKind#groupKind()} writes it, whatever text the reference holds. */
  public static String groupKind(OwnerReference owner) {
    int slash = owner.apiVersion().indexOf('/');
    return slash <= 0 ? owner.kind() : owner.kind() + "." + owner.apiVersion().substring(0, slash);
  }

  /** Each object once, though it be served under two groups. */
  public static List<KubeObject> distinct(List<KubeObject> objects) {
    Set<String> uids = new HashSet<>();
    return objects.stream().filter(object -> uids.add(uid(object))).toList();
  }

  public List<KubeObject> ownedBy(String uid) {
    return byOwner.getOrDefault(uid, List.of());
  }

  /**
   * What goes when these owners go, by UID and nearest first: whatever has no other owner left.
   *
   * @param keeps whether an owner that is not known to go is alive, and so keeps the dependent
   */
  public Map<String, KubeObject> doomedBy(
      Collection<String> owners, BiPredicate<KubeObject, OwnerReference> keeps) {
    Set<String> going = new HashSet<>(owners);
    Map<String, KubeObject> doomed = new LinkedHashMap<>();
    Deque<String> queue = new ArrayDeque<>(owners);
    for (String owner = queue.poll(); owner != null; owner = queue.poll()) {
      for (KubeObject dependent : ownedBy(owner)) {
        if (!doomed.containsKey(uid(dependent))
            && dependent.ownerReferences().stream()
                .noneMatch(other -> !going.contains(other.uid()) && keeps.test(dependent, other))) {
          doomed.put(uid(dependent), dependent);
          going.add(uid(dependent));
          queue.add(uid(dependent));
        }
      }
    }
    return doomed;
  }
}
