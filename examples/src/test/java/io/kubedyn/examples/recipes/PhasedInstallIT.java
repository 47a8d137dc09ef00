package io.kubedyn.examples.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.plan.PhaseReport;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ControlPlaneExtension.class)
class PhasedInstallIT {
  @Test
  void theSettingsGetTheAddressThatTheServerChose(ControlPlane plane) {
    String namespace = plane.newNamespace();
    try (Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect()) {
      assertThat(kube.run(PhasedInstall.plan().dryRun()).phases().get(1).outcome())
          .isEqualTo(PhaseReport.Outcome.NOT_EVALUATED);
      assertThat(kube.run(PhasedInstall.plan()).changed()).isEqualTo(2);
    }

    String address =
        plane.kubectl("-n", namespace, "get", "service/database", "-o=jsonpath={.spec.clusterIP}");
    assertThat(plane.kubectl("-n", namespace, "get", "cm/settings", "-o=jsonpath={.data.database}"))
        .isEqualTo(address + ":5432");
  }
}
