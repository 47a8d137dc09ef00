package io.kubedyn.testkit;

import com.google.errorprone.annotations.CheckReturnValue;
import com.google.gson.JsonObject;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/**
 * A real etcd, kube-apiserver and kube-controller-manager on loopback. Garbage collection and
 * rollouts are real, but no container runs. With {@linkplain Builder#nodes nodes} the pods are
 * simulated, and otherwise a test marks them.
 *
 * <pre>{@code
 * try (ControlPlane plane = ControlPlane.start()) {
 *   String namespace = plane.newNamespace();
 *   plane.kubectl("create", "configmap", "settings", "-n", namespace);
 *   runMyProgram(plane.kubeconfig(), namespace);
 * }
 * }</pre>
 *
 * <p>Every method is thread-safe, takes bounded time and throws {@link ControlPlaneException} if a
 * server or program fails. No process outlives {@link #close()} or the JVM.
 *
 * <p><b>Isolation.</b>
 *
 * <ul>
 *   <li>The servers and kubectl inherit only {@code PATH} and {@code TMPDIR}, and get a home folder
 *       of their own. They never see your kubeconfig or proxies. The conda tool keeps your
 *       environment, less {@code KUBECONFIG}, since it needs your network settings.
 *   <li>Every port and node is on 127.0.0.1. Service IPs lie in 127.96.0.0/16, and load balancers
 *       in 127.97.0.0/16. Kubernetes refuses a loopback address as an endpoint, so pods get theirs
 *       from 198.18.0.0/16, which is reserved for tests. The kit never calls those. The API
 *       server's HTTP proxy is set to a dead end, so that a webhook with a URL on another host
 *       should fail; no test covers this. A webhook or APIService behind an {@code ExternalName}
 *       Service, or an address that you write into Endpoints, can still lead elsewhere.
 *   <li>etcd and the nodes' log port answer only the API server's client certificate. etcd does not
 *       sync to disk.
 *   <li>No process outlives {@code close()}, a failed start or the JVM, even after SIGKILL: each is
 *       killed when a pipe from the JVM closes. Only SIGKILL leaves the {@code kubedyn-testkit-*}
 *       folder in the temporary directory.
 *   <li>The kit needs {@code /bin/sh}, so it does not run on Windows. It is tested on Linux.
 * </ul>
 */
public final class ControlPlane implements AutoCloseable {
  /** The user of {@link #kubeconfig()}. */
  public static final String ADMIN_USER = "admin";

  /** The user of {@link #limitedKubeconfig()}. */
  public static final String LIMITED_USER = "limited";

  private final Servers servers;
  private final String version;
  private final Kubectl kubectl;
  private final Grants grants;
  private final Pods pods;
  @Nullable private final Nodes nodes;
  private final AtomicInteger users = new AtomicInteger();
  private final Object restarts = new Object();

  private ControlPlane(Servers servers, int nodeCount) {
    this.servers = servers;
    this.version = servers.version();
    this.kubectl = new Kubectl(servers);
    this.grants = new Grants(servers.api, kubectl);
    this.pods = new Pods(servers.api);
    this.nodes = nodeCount == 0 ? null : new Nodes(servers, kubectl, version, nodeCount);
  }

  /**
   * Starts a control plane with the default options. See {@link Builder#start()}.
   *
   * @return the running control plane, which the caller must close
   * @throws ControlPlaneException if the binaries cannot be installed or a server does not start
   */
  public static ControlPlane start() {
    return builder().start();
  }

  /** Begins a control plane with options. */
  public static Builder builder() {
    return new Builder();
  }

  /** The kubeconfig of {@link #ADMIN_USER}, who has a token and may do anything. */
  public Path kubeconfig() {
    return servers.credentials.adminKubeconfig;
  }

  /**
   * The kubeconfig of {@link #LIMITED_USER}, who has a token, and no permissions until you {@link
   * #grant} some.
   */
  public Path limitedKubeconfig() {
    return servers.credentials.limitedKubeconfig;
  }

  /**
   * Creates a user with a client certificate and no permissions.
   *
   * @param prefix the start of the name, in lower case. A number is appended, so that no two users
   *     share permissions.
   * @return the user's name and kubeconfig
   * @throws IllegalStateException if the control plane is closed
   */
  public TestUser newUser(String prefix) {
    servers.requireOpen();
    return servers.credentials.newUser(
        Api.checkedName("user", prefix) + "-" + users.incrementAndGet());
  }

  /**
   * Gives a user permissions in a namespace, and waits until they are in effect. Creates a Role and
   * a RoleBinding, then polls an access review for each verb and resource.
   *
   * <pre>{@code
   * plane.grant(user.name(), namespace, "get,list", "pods,deployments.apps");
   * }</pre>
   *
   * @param user the user's name
   * @param namespace the namespace in which the permissions apply
   * @param verbs comma-separated API verbs, such as {@code get,list}
   * @param resources comma-separated resources, as for {@code kubectl create role}
   * @throws ControlPlaneException if the role cannot be created, or does not take effect in time
   */
  public void grant(String user, String namespace, String verbs, String resources) {
    grants.grant(user, Api.checkedName("namespace", namespace), verbs, resources);
  }

  /**
   * As {@link #grant}, but in all namespaces and for cluster-scoped resources.
   *
   * @param user the user's name
   * @param verbs comma-separated API verbs, such as {@code get,list}
   * @param resources comma-separated resources, as for {@code kubectl create role}
   * @throws ControlPlaneException if the role cannot be created, or does not take effect in time
   */
  public void grantClusterWide(String user, String verbs, String resources) {
    grants.grant(user, "", verbs, resources);
  }

  /** The PEM file of the authority that signs the server's and the users' certificates. */
  public Path caCertificate() {
    return servers.credentials.caCertificate;
  }

  /** The API server's address, such as {@code https://127.0.0.1:40123}. */
  public URI server() {
    return servers.ports.server();
  }

  /** The version that the API server reports, such as {@code 1.34.3}. */
  public String version() {
    return version;
  }

  /**
   * Creates a namespace in one request, then polls until it has the ServiceAccount that pods need.
   *
   * @return the generated name, which begins with {@code test-}
   * @throws IllegalStateException if the control plane is closed
   */
  public String newNamespace() {
    servers.requireOpen();
    JsonObject created =
        servers
            .api
            .post("/api/v1/namespaces", Map.of("metadata", Map.of("generateName", "test-")))
            .json();
    String name = created.getAsJsonObject("metadata").get("name").getAsString();
    servers.awaitServiceAccount(name);
    return name;
  }

  /**
   * Runs kubectl as the admin.
   *
   * @param args the arguments, such as {@code "get", "pods"}
   * @return kubectl's standard output
   * @throws ControlPlaneException with kubectl's standard error, if it fails or takes three minutes
   */
  public String kubectl(String... args) {
    return kubectl.run("", args);
  }

  /**
   * As {@link #kubectl}, with text on standard input.
   *
   * @param stdin the input, such as a manifest for {@code -f -}
   * @param args the arguments
   * @return kubectl's standard output
   * @throws ControlPlaneException with kubectl's standard error, if it fails or takes three minutes
   */
  public String kubectlWithInput(String stdin, String... args) {
    return kubectl.run(stdin, args);
  }

  /** The kubectl executable. Always give it a {@code --kubeconfig}. */
  public Path kubectlPath() {
    return servers.binaries.kubectl();
  }

  /**
   * Starts a log of the test users' requests. It reads the server's audit log, and sends nothing.
   *
   * <pre>{@code
   * RequestLog log = plane.requests();
   * runMyProgram(plane.kubeconfig());
   * long writes = log.entries().stream().filter(r -> r.verb().equals("patch")).count();
   * }</pre>
   *
   * @return a log of the requests from now on
   * @throws IllegalStateException if the control plane is closed
   */
  public RequestLog requests() {
    servers.requireOpen();
    return new RequestLog(servers.auditLog);
  }

  /** Kills the API server, as a crash would: connections drop, and new ones are refused. */
  public void stop() {
    synchronized (restarts) {
      servers.stopApiServer();
    }
  }

  /**
   * Replaces the API server, whether it is running, stopped or frozen, and returns when it is
   * ready. Address, credentials and data stay.
   *
   * @throws ControlPlaneException if the new server does not become ready
   */
  public void restart() {
    synchronized (restarts) {
      servers.restart();
    }
  }

  /** Suspends the API server: connections stay open, and nothing is answered. */
  public void freeze() {
    servers.signalApiServer("STOP");
  }

  /** Resumes an API server that {@link #freeze()} suspended. */
  public void thaw() {
    servers.signalApiServer("CONT");
  }

  /**
   * The simulated nodes, to say what pods do and to take nodes down.
   *
   * @throws IllegalStateException if the control plane was started without {@link Builder#nodes}
   */
  public Nodes nodes() {
    if (nodes == null) {
      throw new IllegalStateException(
          "This control plane has no nodes: start it with builder().nodes(n)");
    }
    return nodes;
  }

  /**
   * Makes a pod Running and Ready, so that its Deployment can become available. Like the other
   * {@code markPod} methods, it sends one get and one status update, and repeats both after a
   * conflict.
   *
   * @param namespace the pod's namespace
   * @param name the pod's name
   * @throws ControlPlaneException if the pod does not exist, or the server refuses the status
   */
  public void markPodRunning(String namespace, String name) {
    pods.mark(namespace, name, "Running", ContainerState.running(Instant.now(), true));
  }

  /**
   * Ends a pod with exit code 0, so that its Job can complete.
   *
   * @param namespace the pod's namespace
   * @param name the pod's name
   * @throws ControlPlaneException if the pod does not exist, or the server refuses the status
   */
  public void markPodSucceeded(String namespace, String name) {
    pods.mark(
        namespace, name, "Succeeded", ContainerState.terminated(0, Instant.now(), Instant.now()));
  }

  /**
   * Ends a pod with exit code 1, which its Job counts as a failure.
   *
   * @param namespace the pod's namespace
   * @param name the pod's name
   * @throws ControlPlaneException if the pod does not exist, or the server refuses the status
   */
  public void markPodFailed(String namespace, String name) {
    pods.mark(
        namespace, name, "Failed", ContainerState.terminated(1, Instant.now(), Instant.now()));
  }

  /**
   * Makes a pod Pending, with its containers in the waiting state.
   *
   * @param namespace the pod's namespace
   * @param name the pod's name
   * @param reason the reason of that state, such as {@code ImagePullBackOff}
   * @param message the message of that state
   * @throws ControlPlaneException if the pod does not exist, or the server refuses the status
   */
  public void markPodWaiting(String namespace, String name, String reason, String message) {
    pods.mark(namespace, name, "Pending", ContainerState.waiting(reason, message));
  }

  /**
   * Marks each current and future pod of a namespace as running, unless it was marked before. A
   * background thread lists the pending pods every 50 ms, and sends one status update for each new
   * pod.
   *
   * <pre>{@code
   * try (PodRunner pods = plane.runPods(namespace)) {
   *   deployAndWait(namespace);
   * }
   * }</pre>
   *
   * @param namespace the namespace of the pods
   * @return the runner; close it to stop
   * @throws IllegalStateException if the control plane is closed
   */
  public PodRunner runPods(String namespace) {
    servers.requireOpen();
    Api.checkedName("namespace", namespace);
    return new PodRunner(() -> pods.runNew(namespace), servers::isOpen);
  }

  /** Ends the processes and deletes their data and the kubeconfigs. A second call does nothing. */
  @Override
  public void close() {
    try {
      if (nodes != null) {
        nodes.stop();
      }
    } finally {
      servers.close();
    }
  }

  @Override
  public String toString() {
    return "Kubernetes " + version + " at " + server();
  }

  /**
   * Options of a control plane. Version, binaries and cache default to the system properties {@code
   * kubedyn.testkit.version}, {@code .binaries} and {@code .cache}, and then to environment
   * variables such as {@code KUBEDYN_TESTKIT_VERSION}. Not thread-safe.
   */
  public static final class Builder {
    private final List<String> apiServerFlags = new ArrayList<>();
    private Settings settings = Settings.ofThisJvm();
    private Consumer<String> progress = message -> {};

    private int nodes;

    private Builder() {}

    /**
     * Starts kube-scheduler and simulated nodes, on which pods run, claims bind and load balancers
     * get addresses. No container runs.
     *
     * @param count from 0, the default, to 100
     */
    @CheckReturnValue
    public Builder nodes(int count) {
      if (count < 0 || count > 100) {
        throw new IllegalArgumentException("A control plane has from 0 to 100 nodes, not " + count);
      }
      this.nodes = count;
      return this;
    }

    /** The Kubernetes version; 1.34.3 by default. */
    @CheckReturnValue
    public Builder version(String version) {
      settings = settings.with("version", Settings.checkedVersion(version));
      return this;
    }

    /** A folder that holds the four binaries. Nothing is installed then. */
    @CheckReturnValue
    public Builder binaries(Path folder) {
      settings = settings.with("binaries", folder.toAbsolutePath().toString());
      return this;
    }

    /** The folder that binaries are installed into and found in later. */
    @CheckReturnValue
    public Builder cache(Path folder) {
      settings = settings.with("cache", folder.toAbsolutePath().toString());
      return this;
    }

    /** Receives a line for people before each slow step, such as an install. */
    @CheckReturnValue
    public Builder progress(Consumer<String> progress) {
      this.progress = Objects.requireNonNull(progress, "progress");
      return this;
    }

    /** Adds flags for kube-apiserver, after the kit's own. */
    @CheckReturnValue
    public Builder apiServerFlags(String... flags) {
      apiServerFlags.addAll(List.of(flags));
      return this;
    }

    /** As {@link Binaries#locate()}, with these options. */
    Binaries locateBinaries() {
      String version = settings.version().orElse(Settings.DEFAULT_VERSION);
      return settings
          .binaries()
          .map(Binaries::in)
          .orElseGet(
              () ->
                  new BinaryCache(settings.cache())
                      .get(version, () -> Installer.choose(settings), progress));
    }

    /**
     * Finds or installs the binaries, starts them, and waits until the controllers are running.
     *
     * @return the running control plane, which the caller must close
     * @throws ControlPlaneException if it cannot start. The message says what to install, or has
     *     the end of the failed server's log. No process is left running.
     */
    public ControlPlane start() {
      Binaries binaries = locateBinaries();
      if (nodes > 0) {
        binaries.requireScheduler();
      }
      progress.accept(
          "Starting etcd, kube-apiserver and kube-controller-manager"
              + (nodes > 0 ? ", with kube-scheduler and simulated nodes" : ""));
      Servers servers = Servers.start(binaries, settings, apiServerFlags, nodes > 0);
      try {
        return new ControlPlane(servers, nodes);
      } catch (RuntimeException e) {
        servers.close();
        throw e;
      }
    }
  }
}
