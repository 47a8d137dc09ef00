package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ControlPlaneExtension.class)
class ControlPlaneIT {
  private final ControlPlane plane;

  ControlPlaneIT(ControlPlane plane) {
    this.plane = plane;
  }

  @Test
  void constructorsAndTestsGetTheSamePlane(ControlPlane parameter) {
    assertThat(parameter).isSameAs(plane);
  }

  @Test
  void servesTheChosenVersionOnLoopback() {
    assertThat(plane.version()).isEqualTo(Settings.ofThisJvm().version().orElse("1.34.3"));
    assertThat(plane.server()).hasHost("127.0.0.1").hasScheme("https");
    assertThat(plane.caCertificate()).content().startsWith("-----BEGIN CERTIFICATE-----");
    assertThat(plane.kubectl("get", "service", "kubernetes", "-o=jsonpath={.spec.clusterIP}"))
        .startsWith("127.");
    assertThat(Binaries.locate().kubectl()).isEqualTo(plane.kubectlPath());
  }

  @Test
  void newNamespacesDifferAndHaveTheirServiceAccount() {
    String namespace = plane.newNamespace();

    assertThat(plane.kubectl("get", "sa", "-n", namespace, "-o=name"))
        .isEqualTo("serviceaccount/default\n");
    assertThat(plane.newNamespace()).isNotEqualTo(namespace);
  }

  @Test
  void kubectlReadsItsInputAndFailsWithItsErrors() {
    String manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {text: grüß}}";

    assertThat(
            plane.kubectlWithInput(
                "---\n" + manifest,
                "create",
                "-n",
                plane.newNamespace(),
                "-f",
                "-",
                "-o=jsonpath={.data.text}"))
        .isEqualTo("grüß");
    assertThatThrownBy(() -> plane.kubectl("get", "configmap", "absent"))
        .isInstanceOf(ControlPlaneException.class)
        .hasMessageContainingAll("kubectl exited with status 1", "\"absent\" not found");
  }

  @Test
  void theLimitedUserHasOnlyWhatIsGranted() {
    String namespace = plane.newNamespace();
    String deployments = "/apis/apps/v1/namespaces/" + namespace + "/deployments";
    assertThatThrownBy(() -> get(plane.limitedKubeconfig(), deployments))
        .hasMessageContaining("Forbidden");

    plane.grant(ControlPlane.LIMITED_USER, namespace, "get,list", "deployments,pods/status");

    assertThat(get(plane.limitedKubeconfig(), deployments)).contains("DeploymentList");
    assertThatThrownBy(() -> get(plane.limitedKubeconfig(), "/apis/apps/v1/deployments"))
        .hasMessageContaining("Forbidden");
  }

  @Test
  void wildcardsGrantEverythingInANamespace() {
    String namespace = plane.newNamespace();
    TestUser owner = plane.newUser("owner");

    plane.grant(owner.name(), namespace, "*", "*.*");

    assertThat(get(owner.kubeconfig(), "/apis/batch/v1/namespaces/" + namespace + "/jobs"))
        .contains("JobList");
  }

  @Test
  void newUsersShareNoGrants() {
    TestUser first = plane.newUser("reader");
    TestUser second = plane.newUser("reader");

    plane.grantClusterWide(first.name(), "list", "namespaces");

    assertThat(get(first.kubeconfig(), "/api/v1/namespaces")).contains("NamespaceList");
    assertThatThrownBy(() -> get(second.kubeconfig(), "/api/v1/namespaces"))
        .hasMessageContainingAll("Forbidden", second.name());
  }

  @Test
  void theLogHoldsTheRequestsOfTestUsersSinceItBegan() {
    get(plane.kubeconfig(), "/version");
    RequestLog log = plane.requests();
    String namespace = plane.newNamespace();
    plane.kubectl("get", "pods");
    assertThat(log.entries()).isEmpty();

    String accounts = "/api/v1/namespaces/" + namespace + "/serviceaccounts";
    get(plane.kubeconfig(), accounts + "/default");
    assertThat(log.entries()).hasSize(1);
    get(plane.kubeconfig(), accounts + "?watch=true&resourceVersion=0&timeoutSeconds=1");
    get(plane.limitedKubeconfig(), "/api");

    assertThat(log.entries())
        .allMatch(request -> request.userAgent().startsWith("kubectl/"))
        .extracting(
            LoggedRequest::user,
            LoggedRequest::verb,
            LoggedRequest::resource,
            LoggedRequest::namespace,
            LoggedRequest::name)
        .containsExactly(
            tuple("admin", "get", "serviceaccounts", namespace, "default"),
            tuple("admin", "watch", "serviceaccounts", namespace, ""),
            tuple("limited", "get", "", "", ""));
  }

  @Test
  void aDeploymentRollsOutWhileItsPodsAreRunAndIsCollectedAfterwards() {
    String namespace = plane.newNamespace();
    try (PodRunner runner = plane.runPods(namespace)) {
      plane.kubectl("create", "deployment", "web", "--image=web", "--replicas=2", "-n", namespace);
      assertThat(plane.kubectl("rollout", "status", "deployment/web", "-n", namespace))
          .contains("successfully rolled out");
    }

    plane.kubectl("delete", "deployment", "web", "--cascade=foreground", "-n", namespace);

    assertThat(plane.kubectl("get", "replicasets,pods", "-n", namespace, "-o=name")).isEmpty();
  }

  @Test
  void jobsEndAsTheirPodsDo() {
    String namespace = plane.newNamespace();

    plane.markPodSucceeded(namespace, startJob(namespace, "good"));
    String bad = startJob(namespace, "bad");
    plane.markPodRunning(namespace, bad);
    plane.markPodFailed(namespace, bad);

    assertThat(plane.kubectl("wait", "job/good", "--for=condition=Complete", "-n", namespace))
        .contains("condition met");
    assertThat(plane.kubectl("wait", "job/bad", "--for=condition=Failed", "-n", namespace))
        .contains("condition met");
  }

  @Test
  void aWaitingPodShowsItsReasonAndIsLeftAloneByTheRunner() {
    String namespace = plane.newNamespace();
    plane.kubectl("run", "stuck", "--image=absent", "-n", namespace);
    plane.markPodWaiting(namespace, "stuck", "ImagePullBackOff", "no such image");

    try (PodRunner runner = plane.runPods(namespace)) {
      plane.kubectl("run", "well", "--image=web", "-n", namespace);
      plane.kubectl("wait", "pod/well", "--for=condition=Ready", "-n", namespace);
    }

    assertThat(plane.kubectl("get", "pod", "stuck", "-n", namespace))
        .contains("0/1", "ImagePullBackOff");
  }

  @Test
  void badNamesAndMissingPodsAreRefused() {
    assertThatThrownBy(() -> plane.markPodRunning("default", "absent"))
        .hasMessageContainingAll("404", "absent");
    assertThatThrownBy(() -> plane.markPodRunning("default", ".."))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> plane.newUser("a/b")).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> plane.grant("someone", "", "get", "pods"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  private String startJob(String namespace, String name) {
    plane.kubectlWithInput(
        """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: %s}
        spec:
          backoffLimit: 0
          template:
            spec:
              restartPolicy: Never
              initContainers: [{name: setup, image: work}]
              containers: [{name: work, image: work}]
        """
            .formatted(name),
        "create",
        "-n",
        namespace,
        "-f",
        "-");
    Supplier<String> pod =
        () ->
            plane.kubectl(
                "get",
                "pods",
                "-n",
                namespace,
                "-l=job-name=" + name,
                "-o=jsonpath={.items[*].metadata.name}");
    Poll.until("the job's pod", () -> !pod.get().isEmpty());
    return pod.get();
  }

  private String get(Path kubeconfig, String path) {
    return plane.kubectl("--kubeconfig=" + kubeconfig, "get", "--raw", path);
  }
}
