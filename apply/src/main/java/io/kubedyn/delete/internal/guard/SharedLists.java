package io.kubedyn.delete.internal.guard;

import io.kubedyn.core.KubeObject;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * Lets single deletions that are due together list each kind once, as the objects of one step do.
 * They must have the same protection. Thread-safe.
 */
public final class SharedLists {
  private final Map<TypeInNamespace, Listing> lists = new ConcurrentHashMap<>();

  /** A failure is not remembered. */
  List<KubeObject> get(TypeInNamespace place, Supplier<List<KubeObject>> list) {
    return lists.computeIfAbsent(place, unused -> new Listing()).get(list);
  }

  private static final class Listing {
    @Nullable private List<KubeObject> objects;

    synchronized List<KubeObject> get(Supplier<List<KubeObject>> list) {
      if (objects == null) {
        objects = list.get();
      }
      return objects;
    }
  }
}
