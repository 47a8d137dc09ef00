package io.kubedyn.kcp;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubedyn.Kube;
import io.kubedyn.testkit.ControlPlane;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.tls.Certificates;
import okhttp3.tls.HandshakeCertificates;

/** Serves {@code /clusters/PATH} on loopback from the control plane routed there, as its admin. */
final class WorkspaceProxy implements AutoCloseable {
  private static final Pattern ROUTE = Pattern.compile(".*?/clusters/([^/]+)(/.*)");

  private record Upstream(URI server, String token, OkHttpClient client) {}

  private final Map<String, Upstream> routes = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  WorkspaceProxy() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** Any workspace that is not routed is forbidden, as on kcp. */
  void route(ControlPlane plane, String... workspaces) throws IOException {
    HandshakeCertificates trust =
        new HandshakeCertificates.Builder()
            .addTrustedCertificate(
                Certificates.decodeCertificatePem(Files.readString(plane.caCertificate())))
            .build();
    OkHttpClient client =
        new OkHttpClient.Builder()
            .sslSocketFactory(trust.sslSocketFactory(), trust.trustManager())
            .readTimeout(Duration.ZERO)
            .build();
    String token =
        Pattern.compile("token: (\\S+)")
            .matcher(Files.readString(plane.kubeconfig()))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    for (String workspace : workspaces) {
      routes.put(workspace, new Upstream(plane.server(), token, client));
    }
  }

  void forbid(String workspace) {
    routes.remove(workspace);
  }

  Kube connect(Path folder, String path, String namespace) throws IOException {
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            current-context: proxy
            clusters: [{name: proxy, cluster: {server: "http://127.0.0.1:%d%s"}}]
            contexts: [{name: proxy, context: {cluster: proxy}}]
            """
                .formatted(server.getAddress().getPort(), path));
    return Kube.builder().kubeconfig(kubeconfig).namespace(namespace).connect();
  }

  /** Each as its method and path. */
  List<String> requests() {
    return List.copyOf(requests);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath());
      Matcher route = ROUTE.matcher(exchange.getRequestURI().toString());
      Upstream upstream = route.matches() ? routes.get(route.group(1)) : null;
      if (upstream == null) {
        exchange.sendResponseHeaders(403, -1);
        return;
      }
      byte[] body = exchange.getRequestBody().readAllBytes();
      Request.Builder request =
          new Request.Builder()
              .url(upstream.server().resolve(route.group(2)).toString())
              .method(
                  exchange.getRequestMethod(), body.length == 0 ? null : RequestBody.create(body))
              .header("Authorization", "Bearer " + upstream.token());
      for (String name : List.of("Accept", "Content-Type", "User-Agent")) {
        exchange
            .getRequestHeaders()
            .getOrDefault(name, List.of())
            .forEach(value -> request.addHeader(name, value));
      }
      Call call = upstream.client().newCall(request.build());
      calls.add(call);
      try (Response response = call.execute()) {
        relay(response, exchange);
      }
    }
  }

  private static void relay(Response response, HttpExchange exchange) throws IOException {
    response
        .headers("Content-Type")
        .forEach(type -> exchange.getResponseHeaders().add("Content-Type", type));
    exchange.sendResponseHeaders(response.code(), 0);
    InputStream from = response.body().byteStream();
    OutputStream to = exchange.getResponseBody();
    byte[] buffer = new byte[8192];
    // Flushing each piece is what lets a watch through.
    for (int read = 0; read >= 0; read = from.read(buffer)) {
      to.write(buffer, 0, read);
      to.flush();
    }
  }

  @Override
  public void close() {
    calls.forEach(Call::cancel);
    server.stop(0);
    threads.shutdownNow();
    routes.values().forEach(upstream -> upstream.client().connectionPool().evictAll());
  }
}
