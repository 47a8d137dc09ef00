package io.kubedyn.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.ResourceType;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartIT {
  @RegisterExtension static final ControlPlaneExtension PLANE = ControlPlaneExtension.fresh();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStartingServersPartialDiscoveryIsNeverTakenForTheWhole(
      boolean anyRequestFails, ControlPlane plane) {
    plane.kubectlWithInput(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          scope: Cluster
          names: {kind: Widget, plural: widgets}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        """,
        "apply",
        "-f",
        "-");
    try (Connection connection =
        Connection.builder().kubeconfig(plane.kubeconfig()).maxRetries(0).build()) {
      RestMapper mapper = RestMapper.of(connection);
      ResourceType widgets = mapper.resolve("widgets.example.com");
      mapper.invalidate();
      int kinds = mapper.types().types().size();
      plane.stop();

      CompletableFuture<Void> restart = CompletableFuture.runAsync(plane::restart);
      // The port opens seconds early, and a request then waits for the very first answer.
      while (!anyRequestFails && !isOpen(plane.server())) {
        assertThat(restart).isNotCompletedExceptionally();
      }
      ServedTypes first = null;
      // The partial answers last some milliseconds, so only asking without a pause meets them.
      while (first == null || !first.gaps().isEmpty()) {
        assertThat(restart).isNotCompletedExceptionally();
        mapper.invalidate();
        try {
          first = mapper.types();
        } catch (UnavailableException stillDown) {
          first = null;
        }
      }
      restart.join();

      assertThat(first.types()).hasSize(kinds).contains(widgets);
    }
  }

  private static boolean isOpen(URI server) {
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      return true;
    } catch (IOException refused) {
      return false;
    }
  }
}
