package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Handle;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Selector;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.reconcile.internal.cache.Store;
import io.kubedyn.reconcile.internal.cache.Stores;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Caches an operator's owners and components by watching them, and reports which owner to
 * reconcile.
 *
 * <pre>{@code
 * ReconcileCache cache = ReconcileCache.forOwners(websites)
 *     .inAllNamespaces()
 *     .labellingComponents("app.kubernetes.io/managed-by", "website-operator")
 *     .start(kube.cluster(), queue::add);
 * Reconciler reconciler = kube.reconciler().readingFrom(cache);
 * }</pre>
 *
 * <p>It costs a stream for the owners, one for each kind of component that a pass has met, and
 * shared ones for outside dependencies. What it cannot list or watch is read from the server.
 */
public final class ReconcileCache implements AutoCloseable {
  final Stores stores;

  private ReconcileCache(Stores stores) {
    this.stores = stores;
  }

  /**
   * A cache for the owners of this kind, in the connection's default namespace unless told
   * otherwise.
   */
  public static Builder forOwners(GroupVersionKind kind) {
    return new Builder(new Fields(requireNonNull(kind, "kind")));
  }

  /**
   * Returns the current state of an owner, never older than the reconciler's last write to it.
   * Costs no request, or one get if the cache cannot answer, as during an outage.
   *
   * @param ref the reference that the listener received
   * @return the owner; empty if the owner is gone, or no longer selected
   * @throws KubeException if the server had to be asked, and that failed
   */
  public Optional<KubeObject> owner(ObjectRef ref) {
    Supplier<Optional<KubeObject>> fromServer = () -> stores.cluster.client(ref).get(ref.name());
    return stores
        .ofOwner(ref)
        .map(store -> store.get(Identity.of(ref), fromServer))
        .orElseGet(fromServer)
        .filter(owner -> stores.scope.owners().matches(owner.labels()) && !OwnerRecord.isOne(ref));
  }

  /**
   * Whether the owners' watches are up to date.
   *
   * @hidden
   */
  @Internal
  public boolean isCurrent() {
    return stores.isCurrent();
  }

  /** Ends the watches. A reconciler that still uses this cache reads from the server. */
  @Override
  public void close() {
    stores.close();
  }

  private static final class Fields extends Settings<Fields> {
    final GroupVersionKind kind;

    /** None for the connection's default. The empty one stands for all. */
    List<String> namespaces = List.of();

    List<Map.Entry<GroupVersionKind, BiPredicate<KubeObject, KubeObject>>> related = List.of();

    Selector owners = Selector.everything();
    Map<String, String> labels = Map.of();

    Fields(GroupVersionKind kind) {
      this.kind = kind;
    }
  }

  /** The settings of a cache. Each method returns a new builder. */
  public static final class Builder implements Handle {
    private final Fields fields;

    private Builder(Fields fields) {
      this.fields = fields;
    }

    /**
     * Caches this namespace, as well as any that was named before. A component elsewhere adds a
     * stream for its own namespace.
     */
    @CheckReturnValue
    public Builder inNamespace(String namespace) {
      return new Builder(
          fields.with(
              f ->
                  f.namespaces =
                      Settings.plus(f.namespaces, Names.checkPathSegment("namespace", namespace))));
    }

    /** Caches the whole cluster. */
    @CheckReturnValue
    public Builder inAllNamespaces() {
      return new Builder(fields.with(f -> f.namespaces = List.of("")));
    }

    /**
     * Also reports an owner when an object of a kind changes that concerns it.
     *
     * @hidden
     */
    @Internal
    public Builder watching(GroupVersionKind kind, BiPredicate<KubeObject, KubeObject> concerns) {
      return new Builder(
          fields.with(f -> f.related = Settings.plus(f.related, Map.entry(kind, concerns))));
    }

    /** Caches only the owners with these labels, on top of any earlier selector. */
    @CheckReturnValue
    public Builder selectingOwners(Selector labels) {
      return new Builder(fields.with(f -> f.owners = f.owners.and(labels)));
    }

    /**
     * Makes the reconciler put this label on every component, and caches only objects that have it.
     * Otherwise all objects of the components' kinds are cached.
     */
    @CheckReturnValue
    public Builder labellingComponents(String key, String value) {
      Names.checkLabelKey(key);
      Names.checkLabelValue(key, value);
      Map<String, String> labels = new TreeMap<>(fields.labels);
      labels.put(key, value);
      return new Builder(fields.with(f -> f.labels = labels));
    }

    /**
     * Lists the owners, and keeps watching them in the background. Costs one list and one watch
     * stream. Components add their own streams when a pass first uses them.
     *
     * @param cluster the cluster that the reconciler uses
     * @param toReconcile is called for each owner at the start, and again when it changes other
     *     than in its status, a component or a dependency changes, or a skipped kind appears. It is
     *     called on the library's threads and should only enqueue.
     * @return the cache, which the caller must close
     * @throws KubeException if the owners' kind is not served, or may not be listed
     */
    public ReconcileCache start(Cluster cluster, Consumer<ObjectRef> toReconcile) {
      boolean namespaced = cluster.mapper().resolve(fields.kind).isNamespaced();
      Set<String> namespaces =
          !namespaced || fields.namespaces.contains("")
              ? Set.of("")
              : fields.namespaces.isEmpty()
                  ? Set.of(cluster.connection().defaultNamespace())
                  : Set.copyOf(fields.namespaces);
      Stores stores =
          new Stores(
              cluster,
              new Stores.Scope(fields.kind, namespaces, fields.owners, fields.labels),
              requireNonNull(toReconcile, "toReconcile"));
      Operations operations = cluster.connection().operations();
      try {
        fields.related.forEach(entry -> stores.relate(entry.getKey(), entry.getValue()));
        for (Store store : stores.open()) {
          var unused =
              operations.await(
                  "cache " + fields.kind,
                  store.firstLook(),
                  operations.deadline(cluster.connection().transport().timeout()));
        }
        stores.markStarted();
        return new ReconcileCache(stores);
      } catch (RuntimeException e) {
        stores.close();
        throw e;
      }
    }
  }
}
