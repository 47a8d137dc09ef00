package io.kubedyn;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.Applier;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.GroupVersionKind;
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
 * The front door. Make one for a cluster, share it among threads, and close it.
 *
 * <pre>{@code
 * try (Kube kube = Kube.connect()) {
 *   ApplyReport report = kube.applier().fieldManager("shop").apply(Manifests.read(Path.of("deploy")));
 * }
 * }</pre>
 *
 * <p>Nouns and adjectives return an immutable handle and do no I/O. The verb comes last and does
 * the work: it blocks, has a deadline, and stops when the thread is interrupted.
 */
public final class Kube implements AutoCloseable {
  private final Cluster cluster;
  private final boolean ownsConnection;

  private Kube(Cluster cluster, boolean ownsConnection) {
    this.cluster = cluster;
    this.ownsConnection = ownsConnection;
  }

  /**
   * The cluster of {@code KUBECONFIG}, else of {@code ~/.kube/config}, else the one that the
   * program runs in. Nothing is sent until the first verb.
   *
   * @throws ConfigException if there is no configuration; there is no default address
   */
  public static Kube connect() {
    return builder().connect();
  }

  /** The cluster of an official client, which is borrowed: never changed or closed. */
  public static Kube using(ApiClient client) {
    return builder().connection(connection -> connection.apiClient(client)).connect();
  }

  /** The cluster of a connection, which stays the caller's to close. */
  public static Kube using(Connection connection) {
    return new Kube(Cluster.of(connection), false);
  }

  /** Handles on a target that a plan or {@code Kcp} gave you. Closing it does nothing. */
  public static Kube using(Cluster cluster) {
    return new Kube(cluster, false);
  }

  public static Builder builder() {
    return new Builder(Connection.builder(), UnaryOperator.identity(), ModelMapper.standard());
  }

  /** Applies sets of objects. */
  public Applier applier() {
    return Applier.on(cluster);
  }

  /**
   * Runs the phases in order, in this cluster unless they name another target. If the plan's
   * applier prunes, each target is pruned once, at the end.
   *
   * @throws PlanException with the report, whatever ended the run. Nothing is pruned after a failed
   *     phase, and running again picks up where this stopped.
   */
  public PlanReport run(Plan plan) {
    return plan.run(cluster);
  }

  /** One kind, by a name as people type it: {@code deploy}, {@code deployments.v1.apps}. */
  public Resources resources(String type) {
    return Resources.on(cluster, type);
  }

  public Resources resources(GroupVersionKind gvk) {
    return Resources.on(cluster, gvk);
  }

  /**
   * One kind, by a model class: an official one, one whose instances begin with an {@code
   * apiVersion} and {@code kind}, or one that is named for its kind, as {@code V1Widget} is.
   */
  public Resources resources(Class<? extends KubernetesObject> model) {
    return Resources.on(cluster, model);
  }

  /** One object, to create, apply, wait for or delete. */
  public ObjectResource resource(KubeObject object) {
    return ObjectResource.on(cluster, object);
  }

  /** As {@link #resource(KubeObject)}, from a typed model as it is now. */
  public ObjectResource resource(KubernetesObject model) {
    return resource(cluster.models().toObject(model));
  }

  /** Lists, watches and deletes across every kind. */
  public AllKinds allKinds() {
    return AllKinds.on(cluster);
  }

  /** Converges the components of an owner, for operators. */
  public Reconciler reconciler() {
    return Reconciler.on(cluster);
  }

  /** Waits for objects to meet conditions. */
  public Waiter waiter() {
    return cluster.waiter();
  }

  /** The API under a path prefix, as {@link Cluster#at} describes. Closing it does nothing. */
  public Kube at(String path) {
    return new Kube(cluster.at(path), false);
  }

  /** A new official client with the same credentials, as {@link Connection#apiClient} describes. */
  public ApiClient apiClient() {
    return connection().apiClient();
  }

  public Cluster cluster() {
    return cluster;
  }

  public Connection connection() {
    return cluster.connection();
  }

  /** Resolves names and kinds, with the cache that all handles of this {@code Kube} share. */
  public RestMapper mapper() {
    return cluster.mapper();
  }

  /** Ends the calls under way and frees threads and sockets, unless the connection is borrowed. */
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
  public static final class Builder {
    private final Connection.Builder connection;
    private final UnaryOperator<RestMapper> mapper;
    private final ModelMapper models;

    private Builder(
        Connection.Builder connection, UnaryOperator<RestMapper> mapper, ModelMapper models) {
      this.models = models;
      this.connection = connection;
      this.mapper = mapper;
    }

    /** Reads this kubeconfig and no other. */
    public Builder kubeconfig(Path file) {
      return connection(c -> c.kubeconfig(file));
    }

    /** Uses this context of the kubeconfig in place of its current one. */
    public Builder context(String name) {
      return connection(c -> c.context(name));
    }

    /** The default namespace, in place of that of the context or pod. */
    public Builder namespace(String namespace) {
      return connection(c -> c.namespace(namespace));
    }

    /** Any other setting of the connection, as in {@code connection(c -> c.maxInFlight(4))}. */
    public Builder connection(UnaryOperator<Connection.Builder> settings) {
      return new Builder(settings.apply(connection), mapper, models);
    }

    /** Settings of the mapper, as in {@code mapper(m -> m.withCacheTtl(ttl))}. */
    public Builder mapper(UnaryOperator<RestMapper> settings) {
      return new Builder(connection, m -> settings.apply(mapper.apply(m)), models);
    }

    /** How handles and the reconciler convert your own model classes. */
    public Builder models(ModelMapper models) {
      return new Builder(connection, mapper, requireNonNull(models, "models"));
    }

    /**
     * Reads the configuration. Nothing is sent until the first verb.
     *
     * @throws ConfigException if there is none, or it cannot be used
     */
    public Kube connect() {
      return new Kube(Cluster.of(connection.build(), mapper, models), true);
    }
  }
}
