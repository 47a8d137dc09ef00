package io.kubedyn.testkit;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Runs the pods of all simulated nodes, and reports their status. */
final class Kubelet implements Controller.Handler {
  /**
   * What the server was last told of a pod. A status that a test has written stays until this
   * changes.
   */
  private record Report(PodState state, boolean nodeIsReady, List<JsonObject> gates) {}

  private final Api api;
  private final Workers workers;
  private final NodeStatus nodes;
  private final List<PodRule> rules;
  private final Controller controller;
  private final Map<String, SimulatedPod> pods = new ConcurrentHashMap<>();
  private final Map<String, Report> reports = new ConcurrentHashMap<>();
  private final Map<String, Instant> alarms = new ConcurrentHashMap<>();
  private final AtomicInteger addresses = new AtomicInteger();

  Kubelet(Api api, Workers workers, NodeStatus nodes, List<PodRule> rules) {
    this.api = api;
    this.workers = workers;
    this.nodes = nodes;
    this.rules = rules;
    this.controller =
        new Controller(api, workers, "/api/v1/pods?fieldSelector=spec.nodeName%21%3D&", this);
  }

  void start() {
    controller.start();
  }

  /**
   * Reports every pod of a node again, since the control plane changes their status while the node
   * is not ready.
   */
  void resync(String node) {
    controller.objects().stream()
        .filter(pod -> Trees.text(pod, "spec", "nodeName").equals(node))
        .map(pod -> Trees.text(pod, "metadata", "uid"))
        .forEach(
            uid -> {
              reports.remove(uid);
              controller.enqueue(uid);
            });
  }

  Optional<ContainerLog> log(String namespace, String name, String container, boolean previous) {
    return controller.objects().stream()
        .filter(
            pod ->
                Trees.text(pod, "metadata", "namespace").equals(namespace)
                    && Trees.text(pod, "metadata", "name").equals(name))
        .flatMap(pod -> Stream.ofNullable(pods.get(Trees.text(pod, "metadata", "uid"))))
        .findFirst()
        .flatMap(pod -> pod.log(container, previous));
  }

  @Override
  public boolean handle(JsonObject object) {
    String uid = Trees.text(object, "metadata", "uid");
    String node = Trees.text(object, "spec", "nodeName");
    if (!nodes.names.contains(node)) {
      return true;
    }
    boolean hasEnded =
        Set.of("Succeeded", "Failed").contains(Trees.text(object, "status", "phase"));
    if (!nodes.isReady(node)) {
      // Like a node that is cut off, it starts and removes nothing.
      SimulatedPod running = pods.get(uid);
      return hasEnded || running == null || report(uid, object, running, false);
    }
    boolean deleted = !Trees.text(object, "metadata", "deletionTimestamp").isEmpty();
    Instant now = Instant.now();
    SimulatedPod pod =
        pods.computeIfAbsent(uid, first -> new SimulatedPod(object, rules, nextAddress(), now));
    if (deleted || hasEnded) {
      pod.stop(now);
    } else {
      pod.update(object, rules);
      pod.advance(
              now,
              work ->
                  workers.blocking.submit(
                      () -> {
                        work.run();
                        controller.enqueue(uid);
                      }))
          .filter(due -> !due.equals(alarms.put(uid, due)))
          .ifPresent(
              due ->
                  workers.after(
                      Duration.between(now, due).plusMillis(1),
                      () -> {
                        alarms.remove(uid, due);
                        controller.enqueue(uid);
                      }));
    }
    // The Job controller counts a pod by its last phase, so that is reported before the pod goes.
    return hasEnded ? !deleted || remove(uid, object) : report(uid, object, pod, true);
  }

  @Override
  public void forget(String uid) {
    Optional.ofNullable(pods.remove(uid)).ifPresent(pod -> pod.stop(Instant.now()));
    reports.remove(uid);
    alarms.remove(uid);
  }

  private boolean report(String uid, JsonObject object, SimulatedPod pod, boolean nodeIsReady) {
    Set<String> gates =
        Trees.objects(object, "spec", "readinessGates").stream()
            .map(gate -> Trees.text(gate, "conditionType"))
            .collect(toSet());
    Report report =
        new Report(
            pod.state(),
            nodeIsReady,
            Trees.objects(object, "status", "conditions").stream()
                .filter(condition -> gates.contains(Trees.text(condition, "type")))
                .toList());
    if (report.equals(reports.get(uid))) {
      return true;
    }
    JsonObject updated = report.state().applyTo(object, nodeIsReady);
    Trees.of(
            Map.of(
                "hostIP",
                Ports.HOST,
                "podIP",
                pod.address,
                "podIPs",
                List.of(Map.of("ip", pod.address))))
        .asMap()
        .forEach(updated.getAsJsonObject("status")::add);
    boolean written = api.put(Trees.path("pods", object) + "/status", updated).succeeded();
    if (written) {
      reports.put(uid, report);
    }
    return written;
  }

  private boolean remove(String uid, JsonObject object) {
    // With a grace period of zero, only finalizers hold it.
    return Trees.text(object, "metadata", "deletionGracePeriodSeconds").equals("0")
        || api.delete(Trees.path("pods", object), uid).succeeded();
  }

  /**
   * Kubernetes refuses loopback addresses as endpoints. This range is reserved for tests, and is
   * routed nowhere.
   */
  private String nextAddress() {
    int number = addresses.getAndIncrement();
    return "198.18." + number / 254 % 256 + "." + (number % 254 + 1);
  }
}
