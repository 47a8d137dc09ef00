package io.kubedyn.cluster;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.wait.Waiter;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * One Kubernetes API: a connection, and the mapper that caches which kinds it serves. Get one from
 * {@code kube.cluster()}.
 */
public final class Cluster {
  private final Connection connection;
  private final UnaryOperator<RestMapper> mapperSettings;
  private final RestMapper mapper;

  private final Waiter waiter;
  private final SharedReads reads;

  private Cluster(Connection connection, UnaryOperator<RestMapper> mapperSettings) {
    this.connection = connection;
    this.mapperSettings = mapperSettings;
    this.mapper = mapperSettings.apply(RestMapper.of(connection));
    this.waiter = Waiter.of(connection, mapper);
    this.reads = new SharedReads(connection);
  }

  /**
   * The target of a connection, which stays the caller's to close.
   *
   * @hidden
   */
  @Internal
  public static Cluster of(Connection connection) {
    return new Cluster(connection, UnaryOperator.identity());
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public static Cluster of(Connection connection, UnaryOperator<RestMapper> mapperSettings) {
    return new Cluster(connection, mapperSettings);
  }

  /**
   * Returns the API under a {@linkplain Connection#at path prefix} of the same server. Sends no
   * request. Each call returns a new instance with an empty cache, so keep it while you use it.
   *
   * @param path the prefix, such as {@code /clusters/root:team}
   */
  @CheckReturnValue
  public Cluster at(String path) {
    return new Cluster(connection.at(path), mapperSettings);
  }

  /** The connection to this API. */
  public Connection connection() {
    return connection;
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public RestMapper mapper() {
    return mapper;
  }

  /**
   * A client for the type and namespace of an object.
   *
   * @hidden
   */
  @Internal
  public ResourceClient client(ObjectRef ref) {
    return ResourceClient.of(connection, mapper.resolve(ref.gvk())).beside(ref);
  }

  /**
   * The type of a kind in this version, or else in whichever version and group it is served now.
   *
   * @hidden
   */
  @Internal
  public Optional<ResourceType> typeInAnyVersion(GroupVersionKind gvk) {
    return mapper
        .find(gvk)
        .or(
            () ->
                mapper.types().types().stream()
                    .filter(
                        served ->
                            served
                                .gvk()
                                .groupKind()
                                .equals(BuiltInKinds.inPresentGroup(gvk.groupKind())))
                    .findFirst());
  }

  /**
   * For work that would take a missing kind's objects for gone: discovery is read anew, and not
   * from a server that is starting.
   *
   * @hidden
   */
  @Internal
  public void distrustDiscovery() {
    connection.transport().doubtServer();
    mapper.invalidate();
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public ModelMapper models() {
    return connection.models();
  }

  /**
   * The result of a read that began after this call, shared with concurrent callers that give an
   * equal key.
   *
   * @hidden
   */
  @Internal
  public <T> T shared(Object key, String what, Class<T> type, Supplier<T> read) {
    return reads.fresh(key, what, type, read);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public Waiter waiter() {
    return waiter;
  }

  @Override
  public String toString() {
    return connection.server().toString();
  }

  /**
   * The objects, with the user's models in them written by the configured mapper.
   *
   * @hidden
   */
  @Internal
  public List<KubeObject> mapped(Collection<KubeObject> objects) {
    return objects.stream().map(object -> object.mappedBy(models())).toList();
  }
}
