package io.kubedyn.core.connection;

import static io.kubedyn.core.MockCluster.CONFIG_MAPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.RequestEvent;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.testkit.ControlPlane;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RefusedWritesIT {
  private ControlPlane plane;

  @BeforeAll
  void start() {
    plane = ControlPlane.builder().apiServerFlags("--goaway-chance=0.02").start();
  }

  @AfterAll
  void stop() {
    plane.close();
  }

  @Test
  void createsThatMeetAGoawayAreEachMadeOnce() {
    AtomicInteger retries = new AtomicInteger();
    ConnectionListener counter =
        new ConnectionListener() {
          @Override
          public void requestEnded(RequestEvent request) {
            retries.addAndGet(request.attempt() > 1 ? 1 : 0);
          }
        };
    List<String> numbers = IntStream.range(0, 600).mapToObj(String::valueOf).toList();
    try (Connection connection = settings().listener(counter).build()) {
      ResourceClient client = ResourceClient.of(connection, CONFIG_MAPS);

      connection.operations().forEach(numbers, number -> client.create(numbered(number)));

      assertThat(client.list().items().stream().flatMap(o -> o.string("data.number").stream()))
          .as("after %s retries", retries)
          .containsExactlyInAnyOrderElementsOf(numbers);
    }
  }

  /** The first size is over etcd's limit, and the second over that of its client. */
  @ParameterizedTest
  @ValueSource(ints = {1_700_000, 2_500_000})
  void anObjectThatIsTooLargeIsRefusedForGood(int size) {
    KubeObject large =
        KubeObject.of("v1", "ConfigMap", "large")
            .with(
                "metadata.ownerReferences",
                List.of(
                    Map.of(
                        "apiVersion", "v1", "kind", "Pod", "uid", "1", "name", "x".repeat(size))));
    try (Connection connection = settings().build()) {
      assertThatThrownBy(() -> ResourceClient.of(connection, CONFIG_MAPS).create(large))
          .isInstanceOf(StatusException.class)
          .hasMessageFindingMatch("request is too large|larger than max");
    }
  }

  private Connection.Builder settings() {
    return Connection.builder().kubeconfig(plane.kubeconfig()).namespace(plane.newNamespace());
  }

  /** With a generated name, so that a second create would succeed. Some need several frames. */
  private static KubeObject numbered(String number) {
    return KubeObject.of("v1", "ConfigMap", "unnamed")
        .with("metadata.generateName", "number-" + number + "-")
        .without("metadata.name")
        .with("data.number", number)
        .with("data.padding", "x".repeat(number.endsWith("0") ? 300_000 : 1));
  }
}
