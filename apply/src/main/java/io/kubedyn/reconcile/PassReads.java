package io.kubedyn.reconcile;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.normalize.SemanticEquality;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.reconcile.internal.cache.Store;
import io.kubedyn.reconcile.internal.cache.Stores;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * How one pass reads: from the cache where there is one and it can tell, and otherwise from the
 * server.
 */
final class PassReads {
  /**
   * The server confirmed that nothing of ours has this name. Whatever we create later comes through
   * the cache.
   */
  private static final Object CONFIRMED_ABSENT = new Object();

  /** What was last sent for a component, and the content that the server made of it. */
  private record Sent(KubeObject wanted, KubeObject content) {}

  private final ReconcileSettings settings;
  private final ObjectRef owner;
  @Nullable private final Stores stores;
  private final Set<Object> subjects = ConcurrentHashMap.newKeySet();
  private volatile boolean blind;

  PassReads(ReconcileSettings settings, ObjectRef owner) {
    this.settings = settings;
    this.owner = owner;
    this.stores = settings.cache == null ? null : settings.cache.stores;
  }

  /** Whether the cache will tell of every change to what this pass has read. */
  boolean isWatched() {
    return stores != null && !blind;
  }

  /** Empty if the kind is not served. An API that is unavailable is thrown. */
  Optional<ResourceType> type(GroupVersionKind gvk) {
    if (stores == null) {
      return settings.cluster.mapper().find(gvk, settings.recheckKindsAfter);
    }
    Optional<ResourceType> type = settings.cluster.mapper().find(gvk);
    if (type.isEmpty()) {
      stores.awaitKind(owner, gvk, settings.recheckKindsAfter, subjects);
      return settings
          .cluster
          .mapper()
          .find(gvk); // It may have appeared before we asked to be told.
    }
    return type;
  }

  /**
   * An absence from the cache is no proof. It will do before a create, which the server refuses if
   * it is wrong.
   */
  Optional<KubeObject> component(ResourceClient client, KubeObject wanted) {
    return storeOf(wanted.ref())
        .map(store -> store.get(Identity.of(wanted.ref()), () -> client.liveStateOf(wanted)))
        .orElseGet(() -> client.liveStateOf(wanted));
  }

  /**
   * As {@link #component}, for an answer that is taken to mean that nothing of ours exists.
   *
   * @param reliedOn whether something is deleted on the strength of it
   */
  Optional<KubeObject> componentForSure(
      ResourceClient client, KubeObject wanted, Predicate<KubeObject> isOurs, boolean reliedOn) {
    Optional<KubeObject> cached = component(client, wanted);
    Identity identity = Identity.of(wanted.ref());
    if (stores == null
        || cached.isPresent()
        || CONFIRMED_ABSENT.equals(stores.notes().get(identity))) {
      return cached;
    }
    // Only an owner that is older than the cache can have components from before its labels.
    if (!reliedOn
        && stores.scope.owners().isEmpty()
        && stores.owners().filter(store -> store.sawCreationOf(Identity.of(owner))).isPresent()) {
      return cached;
    }
    Optional<KubeObject> live = client.liveStateOf(wanted);
    if (live.filter(isOurs).isEmpty()) {
      stores.notes().put(identity, CONFIRMED_ABSENT);
    }
    return live;
  }

  Optional<KubeObject> outsider(ResourceClient client, ObjectRef ref) {
    Optional<Store> store =
        stores == null ? Optional.empty() : stores.ofOutsider(owner, ref, subjects);
    if (store.isEmpty()) {
      blind = true;
    }
    return store
        .map(one -> one.get(Identity.of(ref), () -> client.get(ref.name())))
        .orElseGet(() -> client.get(ref.name()));
  }

  /** Runs a write to a component, so that no later read is older than it. */
  <T> T writing(ObjectRef ref, Supplier<T> write, Function<T, Optional<KubeObject>> result) {
    if (stores != null) {
      stores.notes().remove(Identity.of(ref));
    }
    return through(storeOf(ref), ref, write, result);
  }

  KubeObject writingOwner(Supplier<KubeObject> write) {
    return through(stores == null ? Optional.empty() : stores.owners(), owner, write, Optional::of);
  }

  /**
   * Whether sending this again would only repeat the last write, to which the server adds what we
   * cannot foresee.
   */
  boolean wasSent(KubeObject wanted, KubeObject live) {
    return stores != null
        && new Sent(wanted, content(live)).equals(stores.notes().get(Identity.of(live.ref())));
  }

  void noteSent(KubeObject wanted, KubeObject stored) {
    if (stores != null) {
      stores.notes().put(Identity.of(stored.ref()), new Sent(wanted, content(stored)));
    }
  }

  void end() {
    if (stores != null) {
      stores.retain(owner, subjects);
    }
  }

  private Optional<Store> storeOf(ObjectRef ref) {
    Optional<Store> store =
        stores == null ? Optional.empty() : stores.ofComponent(owner, ref, subjects);
    if (store.isEmpty()) {
      blind = true;
    }
    return store;
  }

  private static <T> T through(
      Optional<Store> store,
      ObjectRef ref,
      Supplier<T> write,
      Function<T, Optional<KubeObject>> result) {
    Optional<KubeObject> stored = Optional.empty();
    try {
      T answer = write.get();
      stored = result.apply(answer);
      return answer;
    } finally {
      if (stored.isPresent()) {
        KubeObject state = stored.get();
        store.ifPresent(one -> one.wrote(state));
      } else {
        store.ifPresent(one -> one.doubt(Identity.of(ref)));
      }
    }
  }

  static KubeObject content(KubeObject live) {
    return SemanticEquality.withoutServerFields(live).without("status");
  }
}
