package io.kubedyn.testkit;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Registers the simulated nodes, and keeps their status and their leases. */
final class NodeStatus {
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);
  private static final String LEASES =
      "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";
  private static final DateTimeFormatter MICROSECONDS =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);
  private static final Map<String, String> CAPACITY =
      Map.of("cpu", "64", "memory", "256Gi", "ephemeral-storage", "1Ti", "pods", "1000");

  final List<String> names;
  private final Api api;
  private final Workers workers;
  private final Set<String> unready = ConcurrentHashMap.newKeySet();

  NodeStatus(Api api, Workers workers, int count) {
    this.api = api;
    this.workers = workers;
    this.names = IntStream.rangeClosed(1, count).mapToObj(number -> "node-" + number).toList();
  }

  /**
   * Returns once the nodes take pods.
   *
   * @param corrected hears of a node whose readiness the control plane had got wrong, as after an
   *     outage
   */
  void start(String version, int logPort, Consumer<String> corrected) {
    Poll.until(
        "the namespace of the nodes' leases",
        () -> api.get(Api.namespacePath("kube-node-lease")).succeeded());
    names.forEach(name -> register(name, version, logPort));
    new Controller(
            api,
            workers,
            "/api/v1/nodes?",
            node -> {
              String name = Trees.text(node, "metadata", "name");
              if (!names.contains(name)
                  || readiness(node).equals(isReady(name) ? "True" : "False")) {
                return true;
              }
              boolean written = report(name).succeeded();
              corrected.accept(name);
              return written;
            })
        .start();
    workers.after(HEARTBEAT, this::renewLeases);
  }

  boolean isReady(String name) {
    return !unready.contains(name);
  }

  /** Returns once the control plane has added or removed the taint that keeps new pods away. */
  void setReady(String name, boolean ready) {
    var unused = ready ? unready.remove(name) : unready.add(name);
    report(name).requireSuccess();
    Poll.until(
        "the taints of " + name,
        () ->
            Trees.objects(api.get("/api/v1/nodes/" + name).json(), "spec", "taints").stream()
                    .noneMatch(
                        taint -> Trees.text(taint, "key").equals("node.kubernetes.io/not-ready"))
                == ready);
  }

  private void register(String name, String version, int logPort) {
    Map<String, String> labels =
        Map.of(
            "kubernetes.io/hostname",
            name,
            "kubernetes.io/os",
            "linux",
            "kubernetes.io/arch",
            "amd64",
            "node.kubernetes.io/instance-type",
            "simulated",
            "topology.kubernetes.io/region",
            "test",
            "topology.kubernetes.io/zone",
            "test-" + (char) ('a' + names.indexOf(name) % 3));
    api.post(
            "/api/v1/nodes",
            Map.of(
                "metadata",
                Map.of("name", name, "labels", labels),
                "status",
                Map.of(
                    "capacity",
                    CAPACITY,
                    "allocatable",
                    CAPACITY,
                    "conditions",
                    conditions(true),
                    "addresses",
                    List.of(
                        Map.of("type", "InternalIP", "address", Ports.HOST),
                        Map.of("type", "Hostname", "address", name)),
                    "daemonEndpoints",
                    Map.of("kubeletEndpoint", Map.of("Port", logPort)),
                    "nodeInfo",
                    Map.of(
                        "kubeletVersion",
                        "v" + version,
                        "operatingSystem",
                        "linux",
                        "architecture",
                        "amd64",
                        "containerRuntimeVersion",
                        "simulated://1"))))
        .requireSuccess();
    // The server taints each new node. The controller manager would undo that too, but later.
    api.patch("/api/v1/nodes/" + name, Map.of("spec", Map.of("taints", List.of())))
        .requireSuccess();
    api.post(LEASES, Map.of("metadata", Map.of("name", name), "spec", lease(name)))
        .requireSuccess();
  }

  private void renewLeases() {
    // One that fails, as in an outage, is made up for by the next.
    names.forEach(name -> api.patch(LEASES + "/" + name, Map.of("spec", lease(name))));
    workers.after(HEARTBEAT, this::renewLeases);
  }

  private synchronized Api.Answer report(String name) {
    return api.patch(
        "/api/v1/nodes/" + name + "/status",
        Map.of("status", Map.of("conditions", conditions(isReady(name)))));
  }

  private static Map<String, ?> lease(String name) {
    return Map.of(
        "holderIdentity",
        name,
        "leaseDurationSeconds",
        40,
        "renewTime",
        MICROSECONDS.format(Instant.now()));
  }

  private static String readiness(JsonObject node) {
    return Trees.objects(node, "status", "conditions").stream()
        .filter(condition -> Trees.text(condition, "type").equals("Ready"))
        .map(condition -> Trees.text(condition, "status"))
        .findFirst()
        .orElse("");
  }

  private static List<Map<String, String>> conditions(boolean ready) {
    return List.of(
        condition("MemoryPressure", false, "KubeletHasSufficientMemory"),
        condition("DiskPressure", false, "KubeletHasNoDiskPressure"),
        condition("PIDPressure", false, "KubeletHasSufficientPID"),
        condition("Ready", ready, ready ? "KubeletReady" : "KubeletNotReady"));
  }

  private static Map<String, String> condition(String type, boolean holds, String reason) {
    String now = Trees.time(Instant.now());
    return Map.of(
        "type",
        type,
        "status",
        holds ? "True" : "False",
        "reason",
        reason,
        "lastHeartbeatTime",
        now,
        "lastTransitionTime",
        now);
  }
}
