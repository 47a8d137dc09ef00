package io.kubedyn;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.Applier;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Handle;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.plan.Plan;
import io.kubedyn.plan.PlanException;
import io.kubedyn.plan.PlanReport;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.AllKinds;
import io.kubedyn.resource.ObjectResource;
import io.kubedyn.resource.Resources;
import io.kubedyn.wait.Waiter;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.ApiClient;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * The entry point of kubedyn. Create one for a cluster, share it among threads, and close it.
 *
 * <pre>{@code
 * try (Kube kube = Kube.connect()) {
 *   ApplyReport report = kube.applier().fieldManager("shop").apply(Manifests.read(Path.of("deploy")));
 * }
 * }</pre>
 *
 * <p>Methods that select or configure something, such as {@code resources} and {@code inNamespace},
 * return an immutable handle and send no request. The last method of a chain, such as {@code list}
 * or {@code apply}, does the work: it blocks, has a deadline, and stops when the thread is
 * interrupted. Watches and asynchronous waits go on in the background.
 *
 * <p>The request costs that methods state do not count retries. Nor do they count discovery, unless
 * they say so: the first use of a kind reads discovery, and the result is cached.
 */
public final class Kube implements AutoCloseable {
  private final Cluster cluster;
  private final boolean ownsConnection;

  private Kube(Cluster cluster, boolean ownsConnection) {
    this.cluster = cluster;
    this.ownsConnection = ownsConnection;
  }

  /**
   * Connects to the cluster of {@code KUBECONFIG}, else of {@code ~/.kube/config}, else to the one
   * that the program runs in. Reads the configuration, and sends no request.
   *
   * @return a new instance, which the caller must close
   * @throws ConfigException if there is no usable configuration; there is no default address
   */
  public static Kube connect() {
    return builder().connect();
  }

  /**
   * Uses the cluster and credentials of an official client. Sends no request.
   *
   * @param client is never changed or closed by kubedyn
   * @return a new instance, which the caller must close
   */
  public static Kube using(ApiClient client) {
    return builder().connection(connection -> connection.apiClient(client)).connect();
  }

  /**
   * Uses an existing connection. Sends no request.
   *
   * @param connection must be closed by the caller; closing the result does not close it
   */
  public static Kube using(Connection connection) {
    return new Kube(Cluster.of(connection), false);
  }

  /** Uses a cluster that a plan or {@code Kcp} gave you. Closing the result does nothing. */
  public static Kube using(Cluster cluster) {
    return new Kube(cluster, false);
  }

  /** Begins the settings of a {@code Kube}. */
  public static Builder builder() {
    return new Builder(Connection.builder(), UnaryOperator.identity());
  }

  /** Returns an applier with the default settings, to apply, compare or delete sets of objects. */
  @CheckReturnValue
  public Applier applier() {
    return Applier.on(cluster);
  }

  /**
   * Runs the phases of a plan in order, in this cluster unless they name another target. If the
   * plan's applier prunes, each target is pruned once, at the end. See {@link Plan} for an example.
   *
   * <p>Each phase costs the requests of its {@linkplain Applier#apply(java.util.Collection) apply}
   * and of its waits.
   *
   * @param plan the phases to run, and their settings
   * @return what each phase did, and what was pruned
   * @throws PlanException with the report, whatever ended the run. Nothing is pruned after a failed
   *     phase. Run the plan again to finish the work.
   */
  public PlanReport run(Plan plan) {
    return plan.run(cluster);
  }

  /**
   * Returns a handle on the objects of one kind. The name is resolved when the handle is used.
   *
   * @param type a name as for kubectl: {@code deploy}, {@code Deployment} or {@code
   *     deployments.v1.apps}
   */
  @CheckReturnValue
  public Resources resources(String type) {
    return Resources.on(cluster, type);
  }

  /** Returns a handle on the objects of this kind and version. */
  @CheckReturnValue
  public Resources resources(GroupVersionKind gvk) {
    return Resources.on(cluster, gvk);
  }

  /**
   * Returns a handle on the objects of the kind of a model class.
   *
   * @param model an official model class, a class whose new instances have an {@code apiVersion}
   *     and a {@code kind}, or a class that is named after its kind, such as {@code V1Widget}
   */
  @CheckReturnValue
  public Resources resources(Class<? extends KubernetesObject> model) {
    return Resources.on(cluster, model);
  }

  /** Returns a handle to create, apply, wait for or delete this object. */
  @CheckReturnValue
  public ObjectResource resource(KubeObject object) {
    return ObjectResource.on(cluster, object);
  }

  /**
   * Like {@link #resource(KubeObject)}, for a typed model. Later changes to the model are not seen.
   */
  @CheckReturnValue
  public ObjectResource resource(KubernetesObject model) {
    return resource(cluster.models().toObject(model));
  }

  /** Returns a handle that lists, watches and deletes objects of every kind. */
  @CheckReturnValue
  public AllKinds allKinds() {
    return AllKinds.on(cluster);
  }

  /** Returns a reconciler, with which an operator creates and updates the objects of an owner. */
  @CheckReturnValue
  public Reconciler reconciler() {
    return Reconciler.on(cluster);
  }

  /** Returns a waiter, which waits for objects to meet conditions. */
  @CheckReturnValue
  public Waiter waiter() {
    return cluster.waiter();
  }

  /** A new official client with the same credentials, as {@link Connection#apiClient} describes. */
  public ApiClient apiClient() {
    return connection().apiClient();
  }

  /** What releases, operators and plans take as their target. */
  public Cluster cluster() {
    return cluster;
  }

  /** The connection that all its calls share. */
  public Connection connection() {
    return cluster.connection();
  }

  /** Resolves names and kinds, with the cache that all handles of this {@code Kube} share. */
  public RestMapper mapper() {
    return cluster.mapper();
  }

  /**
   * Ends the running calls, and frees threads and sockets. Does nothing if this instance was made
   * from a {@link Connection} or {@link Cluster}.
   */
  @Override
  public void close() {
    if (ownsConnection) {
      cluster.connection().close();
    }
  }

  @Override
  public String toString() {
    return "Kube at " + cluster;
  }

  /** The settings of a {@link Kube}. Each method returns a new builder. */
  public static final class Builder implements Handle {
    private final Connection.Builder connection;
    private final UnaryOperator<RestMapper> mapper;

    private Builder(Connection.Builder connection, UnaryOperator<RestMapper> mapper) {
      this.connection = connection;
      this.mapper = mapper;
    }

    /** Reads this kubeconfig and no other. */
    @CheckReturnValue
    public Builder kubeconfig(Path file) {
      return connection(c -> c.kubeconfig(file));
    }

    /** Uses this context of the kubeconfig in place of its current one. */
    @CheckReturnValue
    public Builder context(String name) {
      return connection(c -> c.context(name));
    }

    /** Sets the default namespace, instead of that of the kubeconfig context or the pod. */
    @CheckReturnValue
    public Builder namespace(String namespace) {
      return connection(c -> c.namespace(namespace));
    }

    /**
     * Changes any other setting of the connection.
     *
     * @param settings returns the changed builder, as in {@code c -> c.maxInFlight(4)}
     */
    @CheckReturnValue
    public Builder connection(UnaryOperator<Connection.Builder> settings) {
      return new Builder(settings.apply(connection), mapper);
    }

    /**
     * Configures the mapper, which resolves names and kinds.
     *
     * @param settings returns the changed mapper, as in {@code m -> m.withCacheTtl(ttl)}
     */
    @CheckReturnValue
    public Builder mapper(UnaryOperator<RestMapper> settings) {
      return new Builder(connection, m -> settings.apply(mapper.apply(m)));
    }

    /**
     * Sets how your own model classes are converted: in handles, components, applies, patches and
     * {@link KubeObject#with(String, Object)}.
     *
     * @param models used instead of {@link ModelMapper#standard()}
     */
    @CheckReturnValue
    public Builder models(ModelMapper models) {
      return connection(c -> c.models(models));
    }

    /**
     * Reads the configuration and creates the {@link Kube}. Sends no request.
     *
     * @return a new instance, which the caller must close
     * @throws ConfigException if there is no configuration, or it cannot be used
     */
    public Kube connect() {
      return new Kube(Cluster.of(connection.build(), mapper), true);
    }
  }
}
