package io.kubedyn.reconcile.internal.cache;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Scheduler;
import io.kubedyn.core.internal.watch.Subscription;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.SharedLists;
import io.kubedyn.internal.order.Identity;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The stores of one operator: one for its owners, one for each kind of component, and one for each
 * outside dependency.
 */
public final class Stores implements Store.Listener, AutoCloseable {
  /** What an operator caches. The empty namespace stands for all. */
  public record Scope(
      GroupVersionKind ownerKind,
      Set<String> namespaces,
      Selector owners,
      Map<String, String> componentLabels) {
    boolean isClusterWide() {
      return namespaces.contains("");
    }
  }

  private record Owners(GroupVersionKind gvk, String namespace) {}

  /** Objects of one kind that the user relates to owners. */
  private record Related(
      GroupVersionKind gvk, String namespace, BiPredicate<KubeObject, KubeObject> concerns) {}

  /** Objects that most operators can do without, and may have no right to list. */
  private record Observed(
      GroupVersionKind gvk, String namespace, Selector labels, Consumer<KubeObject> observer) {}

  private record Kind(GroupVersionKind gvk, String namespace) {}

  /** A store that has failed, as for lack of rights, is not tried again at once. */
  private static final Duration RETRY = Duration.ofSeconds(30);

  public final Scope scope;
  public final Cluster cluster;

  /** The batches of deletions that passes are running now. */
  public final Set<SharedLists> batches = ConcurrentHashMap.newKeySet();

  private final Consumer<ObjectRef> toReconcile;
  private final Operations operations;
  private final Interests interests = new Interests();
  private final MissingKinds missingKinds;
  private final Scheduler.Job restart;
  private final Scheduler.Job restartObserved;

  /** What passes have found out about a component, so that they need not ask again. */
  private final Map<Identity, Object> notes = new ConcurrentHashMap<>();

  /** What the guard has said of the last versions of each owner's components. */
  private final Map<Identity, Object> guardNotes = new ConcurrentHashMap<>();

  /** What passes remember of each owner, in case it loses its annotations. */
  private final Map<Identity, Object> ownerNotes = new ConcurrentHashMap<>();

  private volatile boolean isStarted;
  private volatile Consumer<KubeObject> ownerObserver = owner -> {};
  private final Set<GroupVersionKind> lookedUp = ConcurrentHashMap.newKeySet();
  private final List<Related> related = new CopyOnWriteArrayList<>();

  private final List<Observed> observed = new CopyOnWriteArrayList<>();
  private final AtomicInteger observedFailures = new AtomicInteger();

  // Guarded by this.
  private final Map<Object, Store> stores = new HashMap<>();
  private final Map<Object, Deadline> failed = new HashMap<>();
  private boolean closed;

  public Stores(Cluster cluster, Scope scope, Consumer<ObjectRef> toReconcile) {
    this.cluster = cluster;
    this.scope = scope;
    this.toReconcile = toReconcile;
    this.operations = cluster.connection().operations();
    this.missingKinds = new MissingKinds(cluster, this::tellOf);
    this.restart = job(this::open);
    this.restartObserved = job(this::openObserved);
  }

  private Scheduler.Job job(Runnable opening) {
    return operations.detached(
        Deadline.never(),
        () ->
            operations
                .scheduler()
                .job(
                    opening, failure -> Callbacks.log().debug("A watch has not started", failure)));
  }

  /**
   * Opens the stores of the owners and of what is related to them, apart from those that wait to be
   * tried again.
   */
  public List<Store> open() {
    return Stream.concat(
            scope.namespaces().stream().map(this::ownersIn),
            related.stream()
                .map(
                    key ->
                        store(
                            key,
                            Selector.everything(),
                            selecting(key.gvk(), key.namespace(), Selector.everything(), true))))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Whether all of those are up to date. */
  public boolean isCurrent() {
    return open().stream().filter(Store::isCurrent).count()
        == scope.namespaces().size() + related.size();
  }

  /** Empty while it waits to be tried again, and for an owner in another namespace. */
  public Optional<Store> ofOwner(ObjectRef owner) {
    String namespace = scope.isClusterWide() ? "" : owner.namespace().orElse("");
    return scope.namespaces().contains(namespace) ? ownersIn(namespace) : Optional.empty();
  }

  /** Tells each owner of a change to an object of this kind that concerns it. */
  public void relate(GroupVersionKind gvk, BiPredicate<KubeObject, KubeObject> concerns) {
    (cluster.mapper().resolve(gvk).isNamespaced() ? scope.namespaces() : Set.of(""))
        .forEach(namespace -> related.add(new Related(gvk, namespace, concerns)));
  }

  /**
   * Gives an observer the metadata of the objects with these labels, and of each change to them.
   */
  public void observe(
      GroupVersionKind gvk, String namespace, Selector labels, Consumer<KubeObject> observer) {
    observed.add(new Observed(gvk, namespace, labels, observer));
    openObserved();
  }

  /** Gives an observer the owners' states from now on, also those that ask for no pass. */
  public void observeOwners(Consumer<KubeObject> observer) {
    ownerObserver = observer;
  }

  private void openObserved() {
    observed.forEach(
        key -> store(key, key.labels(), selecting(key.gvk(), key.namespace(), key.labels(), true)));
  }

  public Map<Identity, Object> ownerNotes() {
    return ownerNotes;
  }

  private Optional<Store> ownersIn(String namespace) {
    return store(
        new Owners(scope.ownerKind(), namespace),
        scope.owners(),
        selecting(scope.ownerKind(), namespace, scope.owners(), false));
  }

  /** The store of a component. Its owner hears of changes from now on. */
  public Optional<Store> ofComponent(ObjectRef owner, ObjectRef component, Set<Object> subjects) {
    Kind kind =
        new Kind(component.gvk(), scope.isClusterWide() ? "" : component.namespace().orElse(""));
    Stream.of(Identity.of(component), kind).forEach(subject -> follow(owner, subject, subjects));
    Selector labels =
        scope.componentLabels().entrySet().stream()
            .map(label -> Selector.of(label.getKey(), label.getValue()))
            .reduce(Selector.everything(), Selector::and);
    return store(kind, labels, selecting(kind.gvk(), kind.namespace(), labels, false));
  }

  /** The store of an object that is no component, and so has none of the labels. */
  public Optional<Store> ofOutsider(ObjectRef owner, ObjectRef object, Set<Object> subjects) {
    Stream.of(Identity.of(object), object).forEach(subject -> follow(owner, subject, subjects));
    return store(
        object,
        Selector.everything(),
        wake ->
            cluster
                .waiter()
                .streams()
                .follow(object.gvk(), object.namespace(), Set.of(object.name()), 1, wake));
  }

  /**
   * Returns whether the kind was looked up since it is watched for, so that a miss is known to be
   * current.
   */
  public boolean awaitKind(
      ObjectRef owner, GroupVersionKind gvk, Duration interval, Set<Object> subjects) {
    follow(owner, gvk, subjects);
    missingKinds.add(gvk, interval);
    return lookedUp.contains(gvk);
  }

  public void noteLookedUp(GroupVersionKind gvk) {
    lookedUp.add(gvk);
  }

  public Map<Identity, Object> notes() {
    return notes;
  }

  public Map<Identity, Object> guardNotes() {
    return guardNotes;
  }

  /** Ends a pass: the owner is no longer interested in anything else. */
  public synchronized void retain(ObjectRef owner, Set<Object> subjects) {
    for (Object subject : interests.retain(owner, subjects)) {
      if (subject instanceof Identity identity) {
        notes.remove(identity);
        stores.values().forEach(store -> store.forget(identity));
      } else if (subject instanceof ObjectRef) {
        Optional.ofNullable(stores.remove(subject)).ifPresent(Store::close);
      }
    }
  }

  @Override
  public void changed(ObjectRef ref, Supplier<List<KubeObject>> beforeAndAfter) {
    tellOf(Identity.of(ref));
  }

  @Override
  public void ended(Store store, Throwable cause) {
    Object key;
    synchronized (this) {
      key =
          stores.entrySet().stream()
              .filter(entry -> entry.getValue().equals(store))
              .map(Map.Entry::getKey)
              .findFirst()
              .orElse(null);
      if (key == null || closed || operations.isClosed()) {
        return;
      }
      stores.remove(key);
      if (!(cause instanceof KindNotServedException)
          || key instanceof Owners
          || key instanceof Related) {
        failed.put(key, Deadline.after(RETRY));
        if (!(key instanceof Observed && cause instanceof ForbiddenException)) {
          Callbacks.log().warn("Cannot cache {}, and will try again: {}", key, cause.toString());
        }
      }
    }
    if (key instanceof Owners || key instanceof Related) {
      var unused = restart.wakeAfter(RETRY);
    } else if (key instanceof Observed) {
      // Rights may come soon after the start, or never. So the pause grows, to ten minutes.
      var unused =
          restartObserved.wakeAfter(
              RETRY.multipliedBy(Math.min(observedFailures.incrementAndGet(), 20)));
    }
    tellOf(key);
  }

  @Override
  public synchronized void close() {
    closed = true;
    stores.values().forEach(Store::close);
    stores.clear();
    missingKinds.close();
  }

  private void follow(ObjectRef owner, Object subject, Set<Object> subjects) {
    subjects.add(subject);
    interests.add(owner, subject);
  }

  private void tellOf(Object subject) {
    interests.ownersOf(subject).forEach(this::tell);
  }

  /** Asks for a pass. */
  public void tell(ObjectRef owner) {
    Callbacks.safely(() -> toReconcile.accept(owner));
  }

  private synchronized Optional<Store> store(
      Object key, Selector labels, Function<Runnable, Subscription> subscribe) {
    if (closed || (failed.containsKey(key) && !failed.get(key).hasPassed())) {
      return Optional.empty();
    }
    failed.remove(key);
    Store known = stores.get(key);
    if (known == null) {
      known =
          new Store(
              operations, subscribe, object -> labels.matches(object.labels()), listenerOf(key));
      stores.put(key, known);
    }
    return Optional.of(known);
  }

  private Store.Listener listenerOf(Object key) {
    if (key instanceof Related those) {
      return listening((ref, states) -> relatedChanged(those, states.get()));
    }
    if (key instanceof Observed those) {
      return listening((ref, states) -> states.get().forEach(those.observer()));
    }
    return key instanceof Owners ? listening(this::ownerChanged) : this;
  }

  private Function<Runnable, Subscription> selecting(
      GroupVersionKind gvk, String namespace, Selector labels, boolean metadataOnly) {
    return wake ->
        cluster
            .waiter()
            .streams()
            .follow(
                gvk,
                "cache " + namespace + " " + labels + " " + metadataOnly,
                client -> {
                  ResourceClient all = longLived(cluster, client).selecting(labels);
                  ResourceClient placed =
                      namespace.isEmpty() || !client.type().isNamespaced()
                          ? all.inAllNamespaces()
                          : all.inNamespace(namespace);
                  return metadataOnly ? placed.metadataOnly() : placed;
                },
                wake);
  }

  /**
   * A watch is renewed after one to two request timeouts, and those renewals are all that an idle
   * operator sends.
   */
  static ResourceClient longLived(Cluster cluster, ResourceClient client) {
    Connection connection = cluster.connection();
    return ResourceClient.of(
        connection.withRequestTimeout(connection.transport().timeout().multipliedBy(4)),
        client.type());
  }

  /** A change of the status alone is most often the operator's own, and asks for no pass. */
  private void ownerChanged(ObjectRef owner, Supplier<List<KubeObject>> beforeAndAfter) {
    Optional<Store> store = ofOwner(owner);
    if (store.filter(found -> found.lacks(Identity.of(owner))).isPresent()) {
      retain(owner, Set.of());
      ownerNotes.remove(Identity.of(owner));
      guardNotes.remove(Identity.of(owner));
      store.get().forget(Identity.of(owner));
    }
    List<KubeObject> whole = beforeAndAfter.get();
    whole.forEach(ownerObserver);
    List<KubeObject> states =
        whole.stream()
            .map(
                state ->
                    state
                        .without("status")
                        .without("metadata.managedFields")
                        .without("metadata.resourceVersion"))
            .toList();
    if (states.size() != 2 || !states.get(0).equals(states.get(1))) {
      tell(owner);
    }
  }

  private void relatedChanged(Related those, List<KubeObject> states) {
    // At the start, every owner gets a pass anyway.
    if (isStarted) {
      scope.namespaces().stream()
          .flatMap(namespace -> ownersIn(namespace).stream())
          .flatMap(Store::all)
          .forEach(
              owner ->
                  Callbacks.safely(
                      () -> {
                        if (states.stream()
                            .anyMatch(object -> those.concerns().test(owner, object))) {
                          tell(owner.ref());
                        }
                      }));
    }
  }

  /** Says that the first lists have been taken in. */
  public void markStarted() {
    isStarted = true;
  }

  private Store.Listener listening(BiConsumer<ObjectRef, Supplier<List<KubeObject>>> onChange) {
    return new Store.Listener() {
      @Override
      public void changed(ObjectRef ref, Supplier<List<KubeObject>> beforeAndAfter) {
        onChange.accept(ref, beforeAndAfter);
      }

      @Override
      public void ended(Store store, Throwable cause) {
        Stores.this.ended(store, cause);
      }
    };
  }
}
