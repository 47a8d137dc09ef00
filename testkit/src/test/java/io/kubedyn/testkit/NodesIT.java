package io.kubedyn.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.testkit.internal.Helm;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.tls.Certificates;
import okhttp3.tls.HandshakeCertificates;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Helm and kubectl are the reference for what nodes do. */
@Timeout(180)
class NodesIT {
  @RegisterExtension
  static final ControlPlaneExtension PLANE =
      ControlPlaneExtension.fresh(ControlPlane.builder().nodes(2));

  private final ControlPlane plane;
  private final String namespace;

  NodesIT(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
  }

  @Test
  void helmInstallsAndUninstallsAChartWithHooksAndClaims() {
    List<String> hooks = new CopyOnWriteArrayList<>();
    add(
        PodRule.forImage("hook")
            .logging("migrating")
            .running(pod -> hooks.add(pod.name().replaceAll("-[^-]*$", ""))));

    helm("install", "shop", "src/test/resources/chart", "--wait");

    assertThat(kubectl("logs", "job/pre-install")).isEqualTo("migrating\n");
    assertThat(field("ds/agent", ".status.numberReady")).isEqualTo("2");
    assertThat(field("svc/db", ".status.loadBalancer.ingress[0].ip")).startsWith("127.");
    await("endpoints/db", ".subsets[*].addresses[*].targetRef.kind", "Pod Pod");
    kubectl(
        "patch",
        "pvc/data-db-0",
        "-p",
        "{\"spec\":{\"resources\":{\"requests\":{\"storage\":\"2Gi\"}}}}");
    await("pvc/data-db-0", ".status.capacity.storage", "2Gi");

    helm("uninstall", "shop", "--wait");

    assertThat(hooks).containsExactly("pre-install", "post-install", "pre-delete");
    String volume = field("pvc/data-db-0", ".spec.volumeName");
    kubectl("delete", "pvc/data-db-0");
    Poll.until("the volume to go", () -> !kubectl("get", "pv", "-o", "name").contains(volume));
  }

  @Test
  void rulesSayWhatPodsDo() {
    add(PodRule.forName("exits").exitingWith(3));
    add(PodRule.forName("crashes").logging("boom").crashing());
    add(PodRule.forImage("missing:*").failingToPull());
    add(PodRule.forLabel("run", "stuck").neverReady());
    add(
        PodRule.forName("throws")
            .running(
                pod -> {
                  throw new AssertionError("wrong");
                }));
    add(PodRule.forName("slow").taking(Duration.ofMillis(300)));
    Stream.of("exits", "throws", "slow")
        .forEach(name -> kubectl("run", name, "--image=task", "--restart=Never"));
    Stream.of("crashes", "stuck", "missing")
        .forEach(name -> kubectl("run", name, "--image=" + name + ":1"));

    await("pod/exits", ".status.containerStatuses[0].state.terminated.exitCode", "3");
    await("pod/slow", ".status.phase", "Succeeded");
    await("pod/throws", ".status.phase", "Failed");
    assertThat(kubectl("logs", "throws")).contains("AssertionError: wrong");
    await("pod/crashes", ".status.containerStatuses[0].state.waiting.reason", "CrashLoopBackOff");
    Poll.until(
        "a restart",
        () -> !field("pod/crashes", ".status.containerStatuses[0].restartCount").equals("0"));
    assertThat(kubectl("logs", "crashes", "--previous")).isEqualTo("boom\n");
    await("pod/missing", ".status.containerStatuses[0].state.waiting.reason", "ImagePullBackOff");
    assertThatThrownBy(() -> kubectl("logs", "missing")).hasMessageContaining("waiting to start");
    await("pod/stuck", ".status.phase", "Running");
    assertThat(field("pod/stuck", ".status.containerStatuses[0].ready")).isEqualTo("false");
    kubectl("delete", "pods", "--all");
  }

  @Test
  void aFollowedLogHasLinesAsTheyAreWritten() throws IOException {
    CountDownLatch firstWasRead = new CountDownLatch(1);
    add(
        PodRule.forName("talks")
            .logging("one")
            .running(
                pod -> {
                  firstWasRead.await();
                  pod.log("two");
                }));
    kubectl("run", "talks", "--image=task", "--restart=Never");
    await("pod/talks", ".status.phase", "Running");

    ProcessBuilder command =
        new ProcessBuilder(
            plane.kubectlPath().toString(),
            "--kubeconfig=" + plane.kubeconfig(),
            "--cache-dir=" + plane.kubeconfig().resolveSibling("cache"),
            "-n",
            namespace,
            "logs",
            "-f",
            "talks");
    try (BufferedReader lines = command.start().inputReader(UTF_8)) {
      assertThat(lines.readLine()).isEqualTo("one");
      firstWasRead.countDown();
      assertThat(lines.lines()).containsExactly("two");
    }
    assertThat(kubectl("logs", "talks", "--tail=1")).isEqualTo("two\n");
  }

  @Test
  void aPodFollowsItsDeadlineAndANewImage() {
    add(PodRule.forImage("slow").taking(Duration.ofHours(1)));
    add(PodRule.forImage("missing").failingToPull());
    kubectl(
        "run",
        "late",
        "--image=slow",
        "--restart=Never",
        "--overrides={\"spec\":{\"activeDeadlineSeconds\":1}}");
    kubectl("run", "fixed", "--image=missing");

    await("pod/fixed", ".status.containerStatuses[0].state.waiting.reason", "ImagePullBackOff");
    kubectl("set", "image", "pod/fixed", "fixed=web");

    await("pod/fixed", ".status.containerStatuses[0].ready", "true");
    await("pod/late", ".status.phase", "Failed");
    assertThat(field("pod/late", ".status.reason")).isEqualTo("DeadlineExceeded");
    kubectl("delete", "pods", "--all");
  }

  @Test
  void aSidecarThatNeverStartsUpHoldsItsPod() {
    add(PodRule.forImage("stuck").neverReady());
    kubectl(
        "run",
        "held",
        "--image=task",
        "--restart=Never",
        """
      --overrides={"spec":{"initContainers":[{"name":"proxy","image":"stuck","restartPolicy":"Always",
      "startupProbe":{"tcpSocket":{"port":80}}}]}}""");

    await("pod/held", ".status.initContainerStatuses[0].started", "true");

    assertThat(field("pod/held", ".status.phase")).isEqualTo("Pending");
    kubectl("delete", "pods", "--all");
  }

  @Test
  void aRequestThatIsTooLargeIsNotScheduled() {
    kubectl(
        "run",
        "huge",
        "--image=web",
        "--override-type=strategic",
        "--overrides={\"spec\":{\"containers\":[{\"name\":\"huge\",\"resources\":{\"requests\":{\"cpu\":\"1000\"}}}]}}");

    await("pod/huge", ".status.conditions[0].reason", "Unschedulable");
  }

  @Test
  void aNodeGoesDownAndADrainKeepsToTheBudget() {
    kubectl("create", "deployment", "web", "--image=web");
    kubectl("rollout", "status", "deployment/web");
    String pod = kubectl("get", "pods", "-o", "name").strip();
    String node = field(pod, ".spec.nodeName");

    plane.nodes().markUnready(node);
    kubectl("wait", pod, "--for=condition=Ready=False");
    plane.nodes().markReady(node);
    kubectl("wait", pod, "--for=condition=Ready");

    kubectl("create", "pdb", "web", "--selector=app=web", "--min-available=1");
    await("pdb/web", ".status.currentHealthy", "1");
    try {
      assertThatThrownBy(() -> plane.nodes().drain(node, Duration.ofSeconds(1)))
          .hasMessageContaining("disruption budget");
      kubectl("delete", "pdb", "web");
      plane.nodes().drain(node, Duration.ofMinutes(1));
      kubectl("rollout", "status", "deployment/web");
      assertThat(field("pods", ".items[*].spec.nodeName")).isNotEmpty().doesNotContain(node);
    } finally {
      kubectl("uncordon", node);
    }
  }

  @Test
  void podsRunAgainAfterARestart() {
    plane.restart();
    kubectl("create", "job", "once", "--image=task");

    await("job/once", ".status.succeeded", "1");
  }

  @Test
  void etcdAndTheLogPortRefuseAClientWithoutTheApiServersCertificate() throws IOException {
    String etcd =
        ProcessHandle.current()
            .descendants()
            .map(process -> process.info().commandLine().orElse(""))
            .filter(line -> line.contains("--data-dir=" + plane.kubeconfig().getParent()))
            .map(line -> line.replaceAll("(?s).*--listen-client-urls=(\\S+).*", "$1"))
            .findFirst()
            .orElseThrow();
    String logs =
        Ports.url(
            "https",
            Integer.parseInt(field("node/node-1", ".status.daemonEndpoints.kubeletEndpoint.Port")));
    HandshakeCertificates trust =
        new HandshakeCertificates.Builder()
            .addTrustedCertificate(
                Certificates.decodeCertificatePem(
                    Files.readString(plane.kubeconfig().resolveSibling("internal-ca.crt"))))
            .build();
    OkHttpClient anonymous =
        new OkHttpClient.Builder()
            .sslSocketFactory(trust.sslSocketFactory(), trust.trustManager())
            .build();

    for (String address : List.of(etcd, logs)) {
      assertThatThrownBy(
              () ->
                  anonymous
                      .newCall(new Request.Builder().url(address + "/version").build())
                      .execute()
                      .close())
          .isInstanceOf(IOException.class)
          .isNotInstanceOf(ConnectException.class);
    }
  }

  private void add(PodRule rule) {
    plane.nodes().add(rule.inNamespace(namespace));
  }

  private void helm(String... arguments) {
    Helm.Result result = Helm.version4().run(plane.kubeconfig(), inNamespace(arguments));
    assertThat(result.succeeded()).as(result.output()).isTrue();
  }

  private void await(String object, String path, String value) {
    Poll.until(
        object + " to have " + path + "=" + value,
        () ->
            kubectl("get", object, "--ignore-not-found", "-o", "jsonpath={" + path + "}")
                .equals(value));
  }

  private String field(String object, String path) {
    return kubectl("get", object, "-o", "jsonpath={" + path + "}");
  }

  private String kubectl(String... arguments) {
    return plane.kubectl(inNamespace(arguments));
  }

  private String[] inNamespace(String... arguments) {
    return Stream.concat(Stream.of("-n", namespace), Stream.of(arguments)).toArray(String[]::new);
  }
}
