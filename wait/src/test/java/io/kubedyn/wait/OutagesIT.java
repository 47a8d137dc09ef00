package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("a wait gives a restarted server only five seconds to load its roles")
class OutagesIT extends WaitFixture {
  @RegisterExtension static final ControlPlaneExtension PLANE = ControlPlaneExtension.fresh();

  @Test
  void aTenantsWaitSurvivesARestart() {
    KubeObject a = configMap("a");
    plane.grant(ControlPlane.LIMITED_USER, namespace, "get,list,watch", "configmaps");
    try (Connection limited = connect(plane.limitedKubeconfig())) {
      Waiter disturbed =
          meanwhile(
              waiterOn(limited),
              () -> {
                plane.restart();
                finish("a");
              });

      assertThat(disturbed.await(a, DONE, LONG)).isPresent();
    }
  }

  @Test
  void aFrozenServerIsNeitherAbsenceNorTheEndOfAWait() throws Exception {
    KubeObject a = configMap("a");
    Waiter impatient = waiterOn(connection.withRequestTimeout(Duration.ofMillis(500)));
    plane.freeze();
    CompletableFuture<Optional<KubeObject>> met;
    try {
      met = CompletableFuture.supplyAsync(() -> impatient.await(a, DONE, LONG));
      assertThatThrownBy(() -> impatient.await(a, Conditions.deleted(), Duration.ofSeconds(2)))
          .isInstanceOf(WaitTimeoutException.class)
          .hasMessageContaining("cannot be read");
    } finally {
      plane.thaw();
    }
    finish("a");

    assertThat(met.get()).isPresent();
  }
}
