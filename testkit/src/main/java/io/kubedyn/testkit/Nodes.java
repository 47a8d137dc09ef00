package io.kubedyn.testkit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The simulated nodes of a control plane, from {@link ControlPlane#nodes()}. The real scheduler
 * places pods on them, and {@linkplain PodRule rules} say what the pods do. No container runs.
 *
 * <pre>{@code
 * plane.nodes().add(PodRule.forImage("web:2").inNamespace(namespace).failingToPull());
 * }</pre>
 */
public final class Nodes {
  private final Api api;
  private final Kubectl kubectl;
  private final Workers workers = new Workers();
  private final List<PodRule> rules = new CopyOnWriteArrayList<>();
  private final NodeStatus status;
  private final Kubelet kubelet;
  private final LogServer logs;

  Nodes(Servers servers, Kubectl kubectl, String version, int count) {
    this.api = servers.credentials.kitApi();
    this.kubectl = kubectl;
    this.status = new NodeStatus(api, workers, count);
    this.kubelet = new Kubelet(api, workers, status, rules);
    this.logs = new LogServer(servers.credentials.internalTls(), kubelet, workers);
    try {
      kubelet.start();
      Provisioner.start(api, workers);
      new Controller(api, workers, "/api/v1/services?", new LoadBalancers(api)).start();
      status.start(version, logs.port(), kubelet::resync);
    } catch (RuntimeException e) {
      stop();
      throw e;
    }
  }

  /** The nodes' names: {@code node-1}, {@code node-2} and so on. */
  public List<String> names() {
    return status.names;
  }

  /**
   * Adds a rule for the pods that reach a node from now on. Where several match a container, the
   * last one added counts.
   */
  public void add(PodRule rule) {
    rules.add(requireNonNull(rule, "rule"));
  }

  /** Removes a rule that was added. Pods that are on a node already keep following it. */
  public void remove(PodRule rule) {
    rules.remove(rule);
  }

  /**
   * Makes a node unready, and returns once it is tainted. Its pods become unready, and it neither
   * starts nor removes any until {@link #markReady}.
   */
  public void markUnready(String node) {
    setReady(node, false);
  }

  /**
   * Makes a node ready again, and returns once that taint is gone. It does not undo a {@link
   * #drain}.
   */
  public void markReady(String node) {
    setReady(node, true);
  }

  /**
   * Cordons a node and evicts its pods with {@code kubectl drain}, apart from those of DaemonSets.
   * To undo it, run {@code kubectl uncordon}.
   *
   * @param timeout from a second to three minutes
   * @throws ControlPlaneException if pods remain by then, as when a disruption budget holds them
   */
  public void drain(String node, Duration timeout) {
    kubectl.run(
        "",
        "drain",
        checked(node),
        "--ignore-daemonsets",
        "--delete-emptydir-data",
        "--force",
        "--timeout=" + Math.max(1, timeout.toSeconds()) + "s");
  }

  void stop() {
    logs.stop();
    workers.stop(api::cancelAll);
    api.close();
  }

  private void setReady(String node, boolean ready) {
    status.setReady(checked(node), ready);
    kubelet.resync(node);
  }

  private String checked(String node) {
    if (!names().contains(node)) {
      throw new IllegalArgumentException(
          "There is no node \"" + node + "\"; the nodes are " + names());
    }
    return node;
  }
}
