package io.kubedyn.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.SharedLists;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.internal.normalize.SemanticEquality;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.reconcile.internal.cache.Store;
import io.kubedyn.reconcile.internal.cache.Stores;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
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

  /**
   * Digests of what was last sent for a component, and of the content that the server made of it.
   */
  private record Sent(UUID wanted, UUID content) {
    Sent(KubeObject wanted, KubeObject content) {
      this(digest(wanted), digest(content));
    }

    private static UUID digest(KubeObject object) {
      return UUID.nameUUIDFromBytes(object.toJson().getBytes(UTF_8));
    }
  }

  private record Judged(
      Map<ObjectRef, Optional<String>> versions, Set<ObjectRef> kept, Deadline expiry) {}

  private record Remembered(Optional<String> uid, String record) {}

  private final ReconcileSettings settings;
  private final ObjectRef owner;
  @Nullable private final Stores stores;
  private final Set<Object> subjects = ConcurrentHashMap.newKeySet();
  private final Map<Identity, Optional<KubeObject>> readAhead = new ConcurrentHashMap<>();
  private final Set<GroupVersionKind> missingAhead = ConcurrentHashMap.newKeySet();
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

  /**
   * As {@link #type}, before a component's turn. A kind that is missing is not looked up again,
   * unless the pass has written by then.
   */
  Optional<ResourceType> typeAhead(GroupVersionKind gvk) {
    Optional<ResourceType> type = type(gvk);
    if (type.isEmpty()) {
      missingAhead.add(gvk);
    }
    return type;
  }

  /** Empty if the kind is not served now. An API that is unavailable is thrown. */
  Optional<ResourceType> type(GroupVersionKind gvk) {
    RestMapper mapper = settings.cluster.mapper();
    Optional<ResourceType> type = mapper.find(gvk);
    if (type.isPresent() || missingAhead.contains(gvk)) {
      return type;
    }
    if (stores != null && stores.awaitKind(owner, gvk, settings.recheckKindsAfter, subjects)) {
      return mapper.find(gvk); // It may have appeared before we asked to be told.
    }
    type = mapper.find(gvk, Duration.ZERO);
    if (stores != null) {
      stores.noteLookedUp(gvk);
    }
    return type;
  }

  /**
   * Gives an owner's record of components, or the last one if the owner has lost it, as it does in
   * a replace.
   *
   * @param hasDeclared whether the pass has been given components
   */
  ComponentRecord record(KubeObject live, boolean hasDeclared) {
    if (ComponentRecord.isOn(live)) {
      return ComponentRecord.readFrom(live);
    }
    if (stores != null
        && stores.ownerNotes().get(Identity.of(owner)) instanceof Remembered last
        && last.uid().equals(live.uid())) {
      return ComponentRecord.parse(last.record(), live);
    }
    Optional<String> saved =
        settings.finalizer != null && !(hasDeclared && isNew(live))
            ? new OwnerRecord(settings, live).read().flatMap(OwnerRecord::componentsIn)
            : Optional.empty();
    return ComponentRecord.parse(saved.orElse("[]"), live);
  }

  /** A new owner has no former components, which saves it a request. A replace keeps the status. */
  private boolean isNew(KubeObject live) {
    return live.generation().orElse(0) == 1
        && live.get("status").isEmpty()
        && settings.cluster.client(owner).type().subresources().contains("status");
  }

  void rememberRecord(KubeObject live) {
    if (stores != null && ComponentRecord.isOn(live)) {
      stores
          .ownerNotes()
          .put(Identity.of(owner), new Remembered(live.uid(), ComponentRecord.textOf(live)));
    }
  }

  /**
   * An absence from the cache is no proof. It will do before a create, which the server refuses if
   * it is wrong.
   */
  Optional<KubeObject> component(ResourceClient client, KubeObject wanted) {
    return storeOf(wanted.ref())
        .map(store -> store.get(Identity.of(wanted.ref()), () -> client.liveStateOf(wanted)))
        .or(() -> Optional.ofNullable(readAhead.remove(Identity.of(wanted.ref()))))
        .orElseGet(() -> client.liveStateOf(wanted));
  }

  /**
   * As {@link #component}, before the component's turn. Its next read gets the same answer, unless
   * the pass has written by then.
   */
  Optional<KubeObject> componentAhead(ResourceClient client, KubeObject wanted) {
    Optional<KubeObject> live = component(client, wanted);
    readAhead.put(Identity.of(wanted.ref()), live);
    return live;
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
        && stores
            .ofOwner(owner)
            .filter(store -> store.sawCreationOf(Identity.of(owner)))
            .isPresent()) {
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
    readAhead.clear();
    missingAhead.clear();
    if (stores != null) {
      stores.notes().remove(Identity.of(ref));
    }
    return through(storeOf(ref), ref, write, result);
  }

  KubeObject writingOwner(Supplier<KubeObject> write) {
    return through(
        stores == null ? Optional.empty() : stores.ofOwner(owner), owner, write, Optional::of);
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

  /** With a cache, the guard's answer holds for a while, unless one of the components changes. */
  Set<ObjectRef> keptAmong(List<KubeObject> live, Supplier<Set<ObjectRef>> ask) {
    if (stores == null) {
      return ask.get();
    }
    Map<ObjectRef, Optional<String>> versions = new HashMap<>();
    live.forEach(state -> versions.put(state.ref(), state.resourceVersion()));
    if (stores.guardNotes().get(Identity.of(owner)) instanceof Judged last
        && last.versions().equals(versions)
        && !last.expiry().hasPassed()) {
      return last.kept();
    }
    Judged answer = new Judged(versions, ask.get(), Deadline.after(settings.recheckKindsAfter));
    stores.guardNotes().put(Identity.of(owner), answer);
    return answer.kept();
  }

  /** Begins a batch of questions to the guard. */
  SharedLists newBatch() {
    return stores == null ? new SharedLists() : new SharedLists(stores.batches);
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
