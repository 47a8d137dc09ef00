package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.OnCluster;
import io.kubedyn.core.Origin;
import io.kubedyn.testkit.PodRunner;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AwaitReadyIT extends OnCluster {
  @Test
  void returnsOnceTheRolloutIsDone() {
    List<ApplyEvent> events = new ArrayList<>();
    try (PodRunner pods = plane.runPods(namespace)) {
      kube.applier()
          .awaitReady(Duration.ofMinutes(1))
          .onProgress(events::add)
          .apply(deployment("web"), configMap("a"));
    }

    assertThat(stored("deploy", "web").orElseThrow().integer("status.availableReplicas"))
        .hasValue(1);
    assertThat(events.get(events.size() - 1))
        .extracting(ApplyEvent::type, ApplyEvent::done, ApplyEvent::total)
        .containsExactly(ApplyEvent.Type.READINESS, 1, 1);
  }

  @Test
  void aTimeoutKeepsTheReportAndUsesTheGivenRulesAndExplainers() {
    Applier applier =
        kube.applier()
            .awaitReady(Duration.ZERO)
            .readiness(
                Readiness.standard()
                    .with("ConfigMap", object -> Assessment.inProgress("not blessed")))
            .explaining("ConfigMap", (object, connection) -> List.of("nobody came"));

    ApplyException failure =
        catchThrowableOfType(
            ApplyException.class,
            () -> applier.apply(configMap("a").withOrigin(Origin.of("a.yaml", 3))));

    assertThat(actions(failure.report())).containsExactly("a created");
    assertThat(failure.report().failure()).contains(failure.getCause().getMessage());
    assertThat(ApplyReport.fromJson(failure.report().toJson()).toString())
        .contains("\nfailed: timed out", "not blessed");
    assertThat(failure)
        .hasCauseInstanceOf(WaitTimeoutException.class)
        .hasMessageContainingAll("a.yaml:3", "not blessed", "nobody came");
  }
}
