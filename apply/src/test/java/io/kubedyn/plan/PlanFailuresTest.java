package io.kubedyn.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanFailuresTest {
  @Test
  void aFailedJobEndsAWaitForAnyCondition() {
    KubeObject job =
        KubeObject.of("batch/v1", "Job", "once")
            .with("status.conditions", List.of(Map.of("type", "Failed", "status", "True")));

    assertThat(
            WaitStep.endingOnFailure(Conditions.status("Complete"))
                .evaluate(Optional.of(job))
                .isFailed())
        .isTrue();
  }

  @Test
  void aCaptureThatComesToNothingLeavesNoEarlierValue() {
    assertThatThrownBy(
            () ->
                Values.NONE.with("cluster", "first").lacking("cluster", "not ready").get("cluster"))
        .hasMessageContaining("not ready");
  }

  @Test
  void aClusterThatIsDownFailsAsAnApplyDoes(@TempDir Path folder) throws IOException {
    int port;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
     {current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: "http://127.0.0.1:%d"}}]}
     """
                .formatted(port));
    KubeObject object = KubeObject.of("v1", "ConfigMap", "a");

    try (Kube kube = Kube.builder().kubeconfig(kubeconfig).connect()) {
      assertThatThrownBy(() -> kube.run(Plan.of(Phase.named("only").apply(List.of(object)))))
          .hasCauseInstanceOf(UnavailableException.class)
          .hasMessageContaining("127.0.0.1:" + port);
    }
  }
}
