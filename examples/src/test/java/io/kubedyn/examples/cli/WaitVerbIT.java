package io.kubedyn.examples.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.PodRunner;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ControlPlaneExtension.class)
class WaitVerbIT {
  private final ControlPlane plane;
  private final String namespace;

  WaitVerbIT(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
  }

  @Test
  void applyWaitsAndWaitTakesEveryForm() {
    String web =
        plane.kubectl(
            "create", "deployment", "web", "--image=web", "--dry-run=client", "-o", "yaml");
    Run early = Run.onCluster(plane, namespace, web, "apply", "-f", "-", "--wait", "0s");
    assertThat(early.exitCode()).isEqualTo(1);
    assertThat(early.out()).contains("1 created");
    assertThat(early.err()).contains("timed out", "web");

    try (PodRunner pods = plane.runPods(namespace)) {
      assertThat(
              Run.onCluster(plane, namespace, web, "apply", "-f", "-", "--wait", "1m30s")
                  .exitCode())
          .isZero();
    }
    for (String condition :
        List.of(
            "ready",
            "condition=available",
            "condition=Progressing=True",
            "jsonpath={.status.replicas}=1")) {
      assertThat(waitFor(condition, "1m").out())
          .as(condition)
          .startsWith("Deployment " + namespace + "/web met: ");
    }
    assertThat(waitFor("delete", "0").exitCode()).isEqualTo(1);
  }

  @Test
  void aMalformedConditionOrDurationIsWrongUsage() {
    assertThat(
            List.of(waitFor("soon", "1s"), waitFor("jsonpath={.a[", "1s"), waitFor("ready", "5")))
        .extracting(Run::exitCode)
        .containsOnly(2);
  }

  private Run waitFor(String condition, String timeout) {
    return Run.onCluster(
        plane, namespace, "", "wait", "deploy", "web", "--for", condition, "--timeout", timeout);
  }
}
