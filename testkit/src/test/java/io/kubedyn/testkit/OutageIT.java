package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OutageIT {
  @RegisterExtension static final ControlPlaneExtension PLANE = ControlPlaneExtension.fresh();

  private static URI firstSeen;

  @BeforeAll
  static void remember(ControlPlane plane) {
    firstSeen = plane.server();
  }

  @Test
  void aRestartKeepsAddressDataAndLogAndTheControllersWorkAgain(ControlPlane plane) {
    plane.kubectl("create", "configmap", "kept");
    RequestLog log = plane.requests();

    plane.stop();
    assertThatThrownBy(() -> plane.kubectl("get", "--raw=/version"))
        .hasMessageContaining("refused");
    assertThatThrownBy(plane::freeze).hasMessageContaining("stopped");
    plane.restart();

    assertThat(plane.server()).isEqualTo(firstSeen);
    assertThat(
            plane.kubectl("--kubeconfig=" + plane.kubeconfig(), "get", "configmap/kept", "-o=name"))
        .contains("kept");
    assertThat(log.entries()).extracting(LoggedRequest::name).contains("kept");
    assertThat(plane.newNamespace()).startsWith("test-");
  }

  @Test
  void aFrozenServerAnswersNothingUntilThawedOrRestarted(ControlPlane plane) {
    plane.freeze();
    assertThatThrownBy(() -> plane.kubectl("get", "--raw=/version", "--request-timeout=300ms"))
        .message()
        .containsPattern("(?i)timeout|deadline");
    plane.thaw();
    assertThat(plane.kubectl("get", "--raw=/version")).contains("gitVersion");

    plane.freeze();
    plane.restart();
    assertThat(plane.kubectl("get", "--raw=/version")).contains("gitVersion");
  }
}
