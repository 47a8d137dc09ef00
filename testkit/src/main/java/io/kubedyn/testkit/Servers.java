package io.kubedyn.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The processes and the temporary folder of one control plane, from start to removal. */
final class Servers implements AutoCloseable {
  private static final int ATTEMPTS = 3;
  private static final String ETCD = "etcd";
  private static final String API_SERVER = "kube-apiserver";
  private static final String MANAGER = "kube-controller-manager";

  final Binaries binaries;
  final Ports ports = Ports.free();
  final Path folder = Disk.temporaryFolder();
  final Path auditLog = folder.resolve("audit.log");
  final Credentials credentials = new Credentials(folder, ports.server());
  final Api api = credentials.kitApi();

  private final Settings settings;
  private final List<String> extraFlags;
  private final boolean schedules;
  private final Thread exitHook = new Thread(this::remove, "kubedyn-testkit-exit");

  // Guarded by this, which is never held while waiting for readiness: the exit hook needs it.
  private final Map<String, Child> running = new HashMap<>();
  private boolean removed;

  private Servers(
      Binaries binaries, Settings settings, List<String> extraFlags, boolean schedules) {
    this.binaries = binaries;
    this.settings = settings;
    this.schedules = schedules;
    this.extraFlags = List.copyOf(extraFlags);
  }

  /** Tries again with other ports if another program took one between its choice and its use. */
  static Servers start(
      Binaries binaries, Settings settings, List<String> extraFlags, boolean schedules) {
    for (int attempt = 1; ; attempt++) {
      Servers servers = new Servers(binaries, settings, extraFlags, schedules);
      try {
        servers.startAll();
        return servers;
      } catch (RuntimeException e) {
        servers.close();
        if (attempt == ATTEMPTS
            || !String.valueOf(e.getMessage()).contains("address already in use")) {
          throw e;
        }
      }
    }
  }

  private void startAll() {
    Runtime.getRuntime().addShutdownHook(exitHook);
    launch(ETCD, Flags.etcd(ports, credentials, folder.resolve("etcd")));
    restart();
    String actual = version();
    String wanted = settings.version().orElse(actual);
    if (!wanted.equals(actual)) {
      throw new ControlPlaneException(
          "Kubernetes " + wanted + " was asked for, but " + binaries + " holds " + actual);
    }
    awaitServiceAccount("default");
  }

  /** The version without its {@code v} and a distribution's suffix. */
  String version() {
    return api.get("/version").json().get("gitVersion").getAsString().replaceAll("^v|[-+].*", "");
  }

  void awaitServiceAccount(String namespace) {
    awaitSuccess(Api.namespacePath(namespace) + "/serviceaccounts/default");
  }

  /**
   * Replaces the controller manager and the scheduler too, which would else back off for up to half
   * a minute.
   */
  void restart() {
    end(Binaries.SCHEDULER);
    end(MANAGER);
    end(API_SERVER);
    api.close();
    Path policy = Disk.writePrivate(folder.resolve("audit-policy.yaml"), Flags.AUDIT_POLICY);
    List<String> flags = new ArrayList<>(Flags.apiServer(ports, credentials, policy, auditLog));
    flags.addAll(extraFlags);
    launch(API_SERVER, flags);
    awaitSuccess("/readyz");
    launch(MANAGER, Flags.controllerManager(credentials, folder));
    if (schedules) {
      launch(Binaries.SCHEDULER, Flags.scheduler(credentials, version()));
    }
  }

  /** Waits until the path can be read, and fails early if a server dies. */
  private void awaitSuccess(String path) {
    Poll.until(
        "the API server to serve " + path,
        () -> {
          boolean served = api.get(path).succeeded();
          requireAlive();
          return served;
        });
  }

  void stopApiServer() {
    end(API_SERVER);
  }

  synchronized void signalApiServer(String signal) {
    apiServer().signal(signal);
  }

  Map<String, String> environment() {
    return settings.childEnvironment(folder);
  }

  synchronized boolean isOpen() {
    return !removed;
  }

  void requireOpen() {
    if (!isOpen()) {
      throw new IllegalStateException("The control plane is closed");
    }
  }

  private synchronized void requireAlive() {
    apiServer().requireAlive();
    running.values().forEach(Child::requireAlive);
  }

  private synchronized Child apiServer() {
    requireOpen();
    Child child = running.get(API_SERVER);
    if (child == null) {
      throw new IllegalStateException("The API server is stopped: call restart() first");
    }
    return child;
  }

  private synchronized void launch(String name, List<String> flags) {
    requireOpen();
    List<String> command = new ArrayList<>(flags);
    command.add(0, binaries.folder().resolve(name).toString());
    Map<String, String> environment = new HashMap<>(environment());
    environment.putAll(Flags.deadEndProxy(ports));
    running.put(name, Child.start(command, environment, folder.resolve(name + ".log")));
  }

  private synchronized void end(String name) {
    requireOpen();
    Child child = running.remove(name);
    if (child != null) {
      child.close();
    }
  }

  private synchronized void remove() {
    if (!removed) {
      List.of(Binaries.SCHEDULER, MANAGER, API_SERVER, ETCD).forEach(this::end);
      removed = true;
      api.close();
      Disk.delete(folder);
    }
  }

  @Override
  public void close() {
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException ignored) {
      // The JVM is exiting, and the hook will find nothing left to do.
    }
  }
}
