package io.kubedyn.examples.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

@ExtendWith(ControlPlaneExtension.class)
@ResourceLock("the shared control plane's kinds")
class ReleaseVerbsIT {
  private final ControlPlane plane;
  private final String namespace;

  ReleaseVerbsIT(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
  }

  @Test
  void aReleaseIsUpgradedRolledBackAndUninstalled() {
    assertThat(run(Run.configMap("a", "1"), "deploy shop -f -").out()).endsWith("1 created\n");
    assertThat(run(Run.configMap("a", "2"), "deploy shop -f -").out()).endsWith("1 configured\n");

    assertThat(run("", "rollback shop").exitCode()).isZero();

    assertThat(plane.kubectl("get", "cm", "a", "-n", namespace, "-o", "jsonpath={.data.key}"))
        .isEqualTo("1");
    assertThat(run("", "history shop").out())
        .containsSubsequence("superseded", "superseded", "deployed", "Rollback to 1");
    assertThat(run("", "uninstall shop").out()).endsWith("1 deleted\n");
    assertThat(run("", "list -o json").out()).isEqualTo("[]\n");
  }

  @Test
  void anUninstallWaitsOnlyAsLongAsAsked() {
    assertThat(
            run(
                    "{apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.com/hold]}}",
                    "deploy shop -f -")
                .exitCode())
        .isZero();

    assertThat(run("", "uninstall shop --wait 0").err()).contains("--wait cannot be 0");
    assertThat(run("", "uninstall shop --wait 1s").err()).contains("timed out after 1s");
  }

  private Run run(String input, String words) {
    return Run.onCluster(plane, namespace, input, ("release " + words).split(" ", -1));
  }
}
