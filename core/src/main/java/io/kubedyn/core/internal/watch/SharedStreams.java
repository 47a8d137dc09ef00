package io.kubedyn.core.internal.watch;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.TypeResolver;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.ResourceClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The streams of one cluster. A few names are each watched alone; more of them share their
 * namespace's stream, and many namespaces share the cluster's. A stream ends with its last
 * subscription.
 */
public final class SharedStreams {
  /** Up to this many names in a namespace, or namespaces of a kind, have a stream each. */
  public static final int FEW = 5;

  private static final Duration FORBIDDEN_FOR = Duration.ofMinutes(5);

  /** An empty namespace or name stands for all. */
  record Key(GroupVersionKind gvk, String namespace, String name, String selection) {
    boolean isClusterWide() {
      return namespace.isEmpty() && selection.isEmpty();
    }
  }

  final Connection connection;
  private final TypeResolver resolver;

  // Guarded by this.
  private final Map<GroupVersionKind, Map<Key, SharedStream>> open = new HashMap<>();
  private final Map<GroupVersionKind, Deadline> forbiddenClusterWide = new HashMap<>();

  public SharedStreams(Connection connection, TypeResolver resolver) {
    this.connection = connection;
    this.resolver = resolver;
  }

  /**
   * Follows named objects of one kind and namespace.
   *
   * @param namespaces in how many namespaces the caller follows this kind
   * @param wake is called, and must not block, when there is something to deliver again
   */
  public Subscription follow(
      GroupVersionKind gvk,
      Optional<String> namespace,
      Set<String> names,
      int namespaces,
      Runnable wake) {
    Subscription subscription =
        new Subscription(this, gvk, namespace.orElse(connection.defaultNamespace()), names, wake);
    place(subscription, namespaces);
    return subscription;
  }

  /**
   * Follows all that a client selects.
   *
   * @param selection equal for equal selections
   */
  public synchronized Subscription follow(
      GroupVersionKind gvk, String selection, UnaryOperator<ResourceClient> narrow, Runnable wake) {
    Subscription subscription = new Subscription(this, gvk, "", null, wake);
    join(subscription, new Key(gvk, "", "", selection), narrow);
    return subscription;
  }

  ResourceClient client(GroupVersionKind gvk) {
    return ResourceClient.of(connection, resolver.resolve(gvk));
  }

  synchronized Optional<ListWatch> leave(Subscription subscription) {
    SharedStream stream = subscription.stream;
    if (stream == null || !stream.remove(subscription)) {
      return Optional.empty();
    }
    forget(stream);
    return Optional.of(stream.cancel());
  }

  /** Passes a stream's failure on, unless narrower streams may still be allowed. */
  void failed(SharedStream stream, Throwable failure) {
    boolean narrows = stream.key.isClusterWide() && failure instanceof StatusException;
    List<Subscription> users;
    synchronized (this) {
      forget(stream);
      users = stream.subscriptions();
      if (narrows) {
        forbiddenClusterWide.put(stream.key.gvk(), Deadline.after(FORBIDDEN_FOR));
      }
    }
    for (Subscription user : users) {
      try {
        if (narrows) {
          place(user, 1);
        } else {
          user.fail(failure);
        }
      } catch (CancelledException closed) {
        user.fail(closed);
      }
    }
  }

  private synchronized void place(Subscription subscription, int namespaces) {
    if (subscription.isClosed()) {
      return;
    }
    GroupVersionKind gvk = subscription.gvk;
    String namespace = subscription.namespace;
    Set<String> names = requireNonNull(subscription.names);
    Set<Key> keys = open.getOrDefault(gvk, Map.of()).keySet();
    Key ofCluster = new Key(gvk, "", "", "");
    Key ofNamespace = new Key(gvk, namespace, "", "");
    Key ofName = new Key(gvk, namespace, names.iterator().next(), "");
    boolean mayWiden =
        connection.transport().readsClusterWide()
            && (!forbiddenClusterWide.containsKey(gvk)
                || forbiddenClusterWide.get(gvk).hasPassed());
    UnaryOperator<ResourceClient> inNamespace =
        client -> client.beside(ObjectRef.of(gvk, namespace, ""));
    if (keys.contains(ofNamespace)) {
      join(subscription, ofNamespace, inNamespace);
    } else if (keys.contains(ofCluster)
        || (mayWiden
            && (namespaces > FEW
                || Stream.concat(Stream.of(ofName), keys.stream())
                        .map(Key::namespace)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .count()
                    > FEW))) {
      join(subscription, ofCluster, ResourceClient::inAllNamespaces);
    } else if (names.size() == 1
        && (keys.contains(ofName)
            || keys.stream().filter(key -> key.namespace().equals(namespace)).count() < FEW)) {
      join(
          subscription,
          ofName,
          client -> inNamespace.apply(client).selectingField("metadata.name", ofName.name()));
    } else {
      join(subscription, ofNamespace, inNamespace);
    }
  }

  private void join(Subscription subscription, Key key, UnaryOperator<ResourceClient> narrow) {
    SharedStream stream = open.getOrDefault(key.gvk(), Map.of()).get(key);
    if (stream == null) {
      stream = new SharedStream(this, key, narrow, subscription);
      open.computeIfAbsent(key.gvk(), gvk -> new HashMap<>()).put(key, stream);
    } else {
      stream.add(subscription);
      stream.catchUp(subscription);
    }
  }

  private void forget(SharedStream stream) {
    open.computeIfPresent(
        stream.key.gvk(),
        (gvk, streams) -> {
          streams.remove(stream.key, stream);
          return streams.isEmpty() ? null : streams;
        });
  }
}
