package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Waits on a server that lists the awaited objects, and answers nothing else. */
@Timeout(20)
@Execution(ExecutionMode.CONCURRENT)
class StalledEvidenceTest {
  private static final ResourceType WIDGETS =
      ResourceType.namespaced(GroupVersionKind.of("example.com/v1", "Widget"), "widgets");

  private final CountDownLatch stalled = new CountDownLatch(1);
  private HttpServer server;
  private Connection connection;
  private Waiter waiter;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    Path kubeconfig =
        Files.writeString(
            directory.resolve("kubeconfig"),
            """
        current-context: a
        clusters: [{name: a, cluster: {server: "http://127.0.0.1:%d"}}]
        users: [{name: a, user: {}}]
        contexts: [{name: a, context: {cluster: a, user: a}}]
        """
                .formatted(server.getAddress().getPort()));
    connection = Connection.builder().kubeconfig(kubeconfig).build();
    waiter = Waiter.of(connection, WIDGETS, WaitFixture.DEPLOYMENTS).unexplained();
  }

  @AfterEach
  void stop() {
    connection.close();
    server.stop(0);
  }

  @Test
  void aStalledCrdReadEndsWithTheWait() throws InterruptedException {
    assertTimesOut(waiter, WIDGETS);
  }

  @Test
  void aStalledPodListEndsWithTheWait() throws InterruptedException {
    assertTimesOut(waiter.failingFast(Duration.ZERO), WaitFixture.DEPLOYMENTS);
  }

  @Test
  void aWaitIsNotHeldByTheCrdReadOfALongerOne() throws InterruptedException {
    var unused =
        CompletableFuture.runAsync(
            () ->
                waiter.await(
                    ObjectRef.of(WIDGETS.gvk(), "ns", "x"),
                    Conditions.ready(),
                    Duration.ofMinutes(1)));
    stalled.await();

    assertTimesOut(waiter, WIDGETS);
  }

  private void assertTimesOut(Waiter waiting, ResourceType type) throws InterruptedException {
    long start = System.nanoTime();
    assertThatThrownBy(
            () ->
                waiting.await(
                    ObjectRef.of(type.gvk(), "ns", "x"), Conditions.ready(), Duration.ofSeconds(3)))
        .isInstanceOf(WaitTimeoutException.class);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(8));
    stalled.await();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (!path.matches(".*/(widgets|deployments)")) {
      stalled.countDown();
    } else if (!exchange.getRequestURI().toString().contains("watch=")) {
      GroupVersionKind gvk = (path.endsWith("widgets") ? WIDGETS : WaitFixture.DEPLOYMENTS).gvk();
      KubeObject object =
          KubeObject.of(gvk.apiVersion(), gvk.kind(), "x")
              .with("metadata.namespace", "ns")
              .with("spec.selector.matchLabels.app", "x");
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange
          .getResponseBody()
          .write(
              ("{\"metadata\":{\"resourceVersion\":\"1\"},\"items\":[" + object.toJson() + "]}")
                  .getBytes(StandardCharsets.UTF_8));
      exchange.close();
    }
  }
}
