package io.kubedyn.kcp;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubedyn.Kube;
import io.kubedyn.Upstream;
import io.kubedyn.testkit.ControlPlane;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Response;

/** Serves {@code /clusters/PATH} on loopback from the control plane routed there, as its admin. */
final class WorkspaceProxy implements AutoCloseable {
  private static final Pattern ROUTE = Pattern.compile(".*?/clusters/([^/]+)(/.*)");

  private final Map<String, Upstream> routes = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<Upstream> upstreams = new CopyOnWriteArrayList<>();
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
    Upstream upstream = new Upstream(plane);
    upstreams.add(upstream);
    for (String workspace : workspaces) {
      routes.put(workspace, upstream);
    }
  }

  void forbid(String workspace) {
    routes.remove(workspace);
  }

  Kube connect(Path folder, String path, String namespace) throws IOException {
    Path kubeconfig =
        Upstream.plainKubeconfig(folder.resolve("kubeconfig"), server.getAddress().getPort(), path);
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
      try (Response response = upstream.send(exchange, route.group(2))) {
        Upstream.relay(response, exchange, Long.MAX_VALUE);
      }
    }
  }

  @Override
  public void close() {
    upstreams.forEach(Upstream::close);
    server.stop(0);
    threads.shutdownNow();
  }
}
