package io.kubedyn.delete;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeObject;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.delete.internal.owners.OwnershipSnapshot;
import io.kubedyn.sweep.Gap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** An object and what it owns, transitively. Objects are metadata only, and each appears once. */
public final class DependentTree {
  private final KubeObject object;
  private final boolean kept;
  private final List<DependentTree> dependents = new ArrayList<>();
  private final List<Gap> gaps;

  private DependentTree(KubeObject object, boolean kept, List<Gap> gaps) {
    this.object = object;
    this.kept = kept;
    this.gaps = gaps;
  }

  /**
   * Reads the tree of a live object.
   *
   * @hidden
   */
  @Internal
  public static DependentTree read(Cluster cluster, KubeObject owner) {
    OwnershipSnapshot snapshot = new OwnershipSnapshot(cluster, List.of(owner.ref()), Set.of());
    Set<String> doomed = snapshot.doomedBy(List.of(OwnerIndex.uid(owner))).keySet();
    DependentTree root = new DependentTree(owner, false, List.copyOf(snapshot.gaps()));
    Set<String> placed = new HashSet<>(Set.of(OwnerIndex.uid(owner)));
    Deque<DependentTree> queue = new ArrayDeque<>(List.of(root));
    for (DependentTree node = queue.poll(); node != null; node = queue.poll()) {
      for (KubeObject dependent : snapshot.graph.ownedBy(OwnerIndex.uid(node.object))) {
        if (placed.add(OwnerIndex.uid(dependent))) {
          DependentTree child =
              new DependentTree(dependent, !doomed.contains(OwnerIndex.uid(dependent)), root.gaps);
          node.dependents.add(child);
          queue.add(child);
        }
      }
    }
    return root;
  }

  /** The metadata of the object at the top of this tree. */
  public KubeObject object() {
    return object;
  }

  /** What this object owns directly. */
  public List<DependentTree> dependents() {
    return Collections.unmodifiableList(dependents);
  }

  /**
   * Whether this object would stay if the root were deleted, because it has another owner that
   * stays.
   */
  public boolean isKept() {
    return kept;
  }

  /** What could not be read, and so may hold more dependents. */
  public List<Gap> gaps() {
    return gaps;
  }

  /** The tree, with a line for each object, then its gaps. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(object.ref().toString());
    print(text, "");
    Gap.describe(gaps).forEach(gap -> text.append("\nwarning: ").append(gap));
    return text.toString();
  }

  private void print(StringBuilder text, String indent) {
    for (int i = 0; i < dependents.size(); i++) {
      DependentTree child = dependents.get(i);
      boolean last = i == dependents.size() - 1;
      text.append('\n')
          .append(indent)
          .append(last ? "└─ " : "├─ ")
          .append(child.object.ref())
          .append(child.kept ? " (kept by another owner)" : "");
      child.print(text, indent + (last ? "   " : "│  "));
    }
  }
}
