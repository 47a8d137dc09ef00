package io.kubedyn.delete.internal.guard;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.KubeObject;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * Lets a batch of single deletions list each kind once, as the objects of one step do. Batches that
 * run at the same time also share, but none gets a list that was begun before the batch was.
 * Thread-safe.
 */
public final class SharedLists implements AutoCloseable {
  /** A list holds only what matters to its protection. */
  private record Key(Protection protection, TypeInNamespace place) {}

  private final Map<Key, Listing> lists = new ConcurrentHashMap<>();
  private final Set<SharedLists> running;

  /** For a batch that shares with no other. It need not be closed. */
  public SharedLists() {
    this(ConcurrentHashMap.newKeySet());
  }

  /** Begins a batch, which is in the concurrent set {@code running} until it is closed. */
  public SharedLists(Set<SharedLists> running) {
    this.running = running;
    running.add(this);
  }

  /** A failure is not remembered. */
  List<KubeObject> get(
      Protection protection, TypeInNamespace place, Supplier<List<KubeObject>> list) {
    Key key = new Key(protection, place);
    if (!lists.containsKey(key)) {
      Listing listing = new Listing();
      // The copy is complete before any batch can begin the list.
      List.copyOf(running).forEach(batch -> batch.lists.putIfAbsent(key, listing));
    }
    return requireNonNull(lists.get(key)).get(list);
  }

  @Override
  public void close() {
    running.remove(this);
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
