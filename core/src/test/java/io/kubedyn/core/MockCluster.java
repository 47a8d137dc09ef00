package io.kubedyn.core;

import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.rest.ResourceClient;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.SocketEffect;
import okhttp3.Headers;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A scripted server on loopback, and connections to it that are closed after each test. */
public final class MockCluster implements BeforeEachCallback, AfterEachCallback {
  public static final ResourceType CONFIG_MAPS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "ConfigMap"), "configmaps");
  public static final KubeObject OBJECT = KubeObject.of("v1", "ConfigMap", "a");

  public final MockWebServer server = new MockWebServer();
  private final List<Connection> connections = new ArrayList<>();

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    connections.forEach(Connection::close);
    server.close();
  }

  public Connection connect(UnaryOperator<Connection.Builder> settings) {
    ApiClient client = new ApiClient().setBasePath("http://127.0.0.1:" + server.getPort());
    Connection connection = settings.apply(Connection.builder().apiClient(client)).build();
    connections.add(connection);
    return connection;
  }

  public ResourceClient configMaps() {
    return configMaps(UnaryOperator.identity());
  }

  public ResourceClient configMaps(UnaryOperator<Connection.Builder> settings) {
    return ResourceClient.of(connect(settings), CONFIG_MAPS);
  }

  public void answer(int code, String body, String... headers) {
    server.enqueue(
        new MockResponse.Builder().code(code).headers(Headers.of(headers)).body(body).build());
  }

  public void refuse(int code, String message) {
    answer(
        code,
        Json.write(Models.toTree(Map.of("kind", "Status", "code", code, "message", message))));
  }

  /** Reads a request, and drops the connection instead of answering. */
  public void drop() {
    server.enqueue(
        new MockResponse.Builder()
            .onResponseStart(SocketEffect.ShutdownConnection.INSTANCE)
            .build());
  }

  /** Reads a request, and never answers. */
  public void stall() {
    server.enqueue(new MockResponse.Builder().onResponseStart(SocketEffect.Stall.INSTANCE).build());
  }
}
