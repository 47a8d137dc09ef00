package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.ObjectList;
import io.kubedyn.core.rest.ResourceClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** The live state of many objects of one kind and namespace, read with a list. */
final class Listing {
  /** Up to this many gets go out at once, and cost no more time than a list. */
  private static final int FEW = 8;

  /** In a namespace, most objects of a kind are usually the input's own. */
  static final int FEW_IN_A_NAMESPACE = 4;

  private static final int LARGEST_PAGE = 2000;

  private final ResourceClient client;
  private final Duration life;

  /** A list gives up after so many objects, so that a full namespace costs little. */
  private final int budget;

  // Guarded by the lock, which is held during a list so that one list serves all who wait.
  private final Lock lock = new ReentrantLock();
  private final Set<ObjectRef> wanted;
  private final Map<ObjectRef, Optional<KubeObject>> found = new HashMap<>();
  private Deadline fresh = Deadline.after(Duration.ZERO);

  Listing(ResourceClient client, List<ObjectRef> objects, Duration life) {
    this.budget = 2 * objects.size() + FEW;
    this.client = client.withoutWarnings().pageSize(Math.min(budget, LARGEST_PAGE));
    this.wanted = new HashSet<>(objects);
    this.life = life;
  }

  /**
   * The object's state, from a recent list or else from the fallback. A list serves each object
   * once, because a retry needs the present state.
   */
  Optional<KubeObject> take(ObjectRef ref, Supplier<Optional<KubeObject>> fallback) {
    Optional<KubeObject> listed;
    lock.lock();
    try {
      if (fresh.hasPassed()) {
        refresh();
      }
      wanted.remove(ref);
      listed = found.remove(ref);
    } finally {
      lock.unlock();
    }
    return Objects.requireNonNullElseGet(listed, fallback);
  }

  /** A list of Secrets would mostly bring Helm's records. */
  static boolean isWorthIt(ResourceType type, int objects) {
    return objects
        > (type.isNamespaced() && !type.groupResource().equals("secrets")
            ? FEW_IN_A_NAMESPACE
            : FEW);
  }

  private void refresh() {
    found.clear();
    try {
      if (isWorthIt(client.type(), wanted.size())) {
        list();
      }
    } catch (StatusException | UnavailableException | KindNotServedException e) {
      // Not allowed, or not possible: the gets will do, or will say what is wrong.
    }
    // What this list did not reach, the next would not reach either.
    wanted.retainAll(found.keySet());
    fresh = Deadline.after(life);
  }

  private void list() {
    ObjectList page = client.firstPage();
    for (int left = budget; ; page = client.nextPage(page.continueToken().get())) {
      for (KubeObject live : page.items()) {
        if (wanted.contains(live.ref())) {
          found.put(live.ref(), Optional.of(live));
        }
      }
      left -= Math.max(1, page.items().size());
      if (page.continueToken().isEmpty()) {
        wanted.forEach(ref -> found.putIfAbsent(ref, Optional.empty()));
      }
      if (found.size() == wanted.size() || left <= 0) {
        return;
      }
    }
  }
}
