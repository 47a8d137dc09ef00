package io.kubedyn.reconcile.internal.cache;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Scheduler;
import io.kubedyn.core.internal.watch.Subscription;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.order.Identity;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The stores of one operator: one for its owners, one for each kind of component, and one for each
 * outside dependency.
 */
public final class Stores implements Store.Listener, AutoCloseable {
  /** What an operator caches. An empty namespace stands for all. */
  public record Scope(
      GroupVersionKind ownerKind,
      String namespace,
      Selector owners,
      Map<String, String> componentLabels) {}

  private record Kind(GroupVersionKind gvk, String namespace) {}

  /** A store that has failed, as for lack of rights, is not tried again at once. */
  private static final Duration RETRY = Duration.ofSeconds(30);

  public final Scope scope;
  public final Cluster cluster;
  private final Consumer<ObjectRef> toReconcile;
  private final Operations operations;
  private final Interests interests = new Interests();
  private final MissingKinds missingKinds;
  private final Scheduler.Job restart;

  /** What passes have found out about a component, so that they need not ask again. */
  private final Map<Identity, Object> notes = new ConcurrentHashMap<>();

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
    this.restart =
        operations.detached(
            Deadline.never(),
            () ->
                operations
                    .scheduler()
                    .job(
                        this::owners,
                        failure -> Callbacks.log().debug("The owners are not watched", failure)));
  }

  /** Empty while it waits to be tried again. */
  public Optional<Store> owners() {
    return store(
        scope, scope.owners(), selecting(scope.ownerKind(), scope.namespace(), scope.owners()));
  }

  /** The store of a component. Its owner hears of changes from now on. */
  public Optional<Store> ofComponent(ObjectRef owner, ObjectRef component, Set<Object> subjects) {
    Kind kind =
        new Kind(
            component.gvk(), scope.namespace().isEmpty() ? "" : component.namespace().orElse(""));
    Stream.of(Identity.of(component), kind).forEach(subject -> follow(owner, subject, subjects));
    Selector labels =
        scope.componentLabels().entrySet().stream()
            .map(label -> Selector.of(label.getKey(), label.getValue()))
            .reduce(Selector.everything(), Selector::and);
    return store(kind, labels, selecting(kind.gvk(), kind.namespace(), labels));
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

  public void awaitKind(
      ObjectRef owner, GroupVersionKind gvk, Duration interval, Set<Object> subjects) {
    follow(owner, gvk, subjects);
    missingKinds.add(gvk, interval);
  }

  public Map<Identity, Object> notes() {
    return notes;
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
  public void changed(ObjectRef ref) {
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
      if (!(cause instanceof KindNotServedException) || key.equals(scope)) {
        failed.put(key, Deadline.after(RETRY));
        Callbacks.log().warn("Cannot cache {}, and will try again: {}", key, cause.toString());
      }
    }
    if (key.equals(scope)) {
      var unused = restart.wakeAfter(RETRY);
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

  private void tell(ObjectRef owner) {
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
              operations,
              subscribe,
              object -> labels.matches(object.labels()),
              key.equals(scope) ? new OwnerListener() : this);
      stores.put(key, known);
    }
    return Optional.of(known);
  }

  private Function<Runnable, Subscription> selecting(
      GroupVersionKind gvk, String namespace, Selector labels) {
    return wake ->
        cluster
            .waiter()
            .streams()
            .follow(
                gvk,
                "cache " + namespace + " " + labels,
                client ->
                    (namespace.isEmpty() || !client.type().isNamespaced()
                            ? longLived(cluster, client).inAllNamespaces()
                            : longLived(cluster, client).inNamespace(namespace))
                        .selecting(labels),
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

  private final class OwnerListener implements Store.Listener {
    @Override
    public void changed(ObjectRef owner) {
      if (owners().filter(store -> store.lacks(Identity.of(owner))).isPresent()) {
        retain(owner, Set.of());
        owners().ifPresent(store -> store.forget(Identity.of(owner)));
      }
      tell(owner);
    }

    @Override
    public void ended(Store store, Throwable cause) {
      Stores.this.ended(store, cause);
    }
  }
}
