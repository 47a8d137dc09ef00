package io.kubedyn.faults;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubedyn.Kube;
import io.kubedyn.Upstream;
import io.kubedyn.testkit.ControlPlane;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;
import okhttp3.Response;

/** A proxy on loopback that refuses the requests which a test chooses, and passes on the rest. */
public final class ScriptedProxy implements AutoCloseable {
  /** In place of a status code: the server gets the request, and the client a 503. */
  public static final int LOSE_ANSWER = -1;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private final Upstream upstream;
  private volatile ToIntFunction<String> script = request -> 0;

  /** Sends each request once, so that each refusal reaches the code under test. */
  public final Kube kube;

  public ScriptedProxy(ControlPlane plane, String namespace, Path folder) throws IOException {
    this.upstream = new Upstream(plane);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
    Path file = folder.resolve("kubeconfig-" + server.getAddress().getPort());
    Upstream.plainKubeconfig(file, server.getAddress().getPort(), "");
    kube =
        Kube.builder()
            .kubeconfig(file)
            .namespace(namespace)
            .connection(c -> c.maxRetries(0))
            .connect();
  }

  /** The script gets the method and URI, as in {@code GET /api}, and gives a status code or 0. */
  public void refuse(ToIntFunction<String> script) {
    this.script = script;
  }

  private void serve(HttpExchange exchange) throws IOException {
    int code = script.applyAsInt(exchange.getRequestMethod() + " " + exchange.getRequestURI());
    if (code == 0) {
      try (Response response = upstream.send(exchange, exchange.getRequestURI().toString())) {
        Upstream.relay(response, exchange, Long.MAX_VALUE);
      }
    } else if (code == LOSE_ANSWER) {
      upstream.send(exchange, exchange.getRequestURI().toString()).close();
      RequestProxy.refuse(exchange, 503);
    } else {
      RequestProxy.refuse(exchange, code);
    }
    exchange.close();
  }

  @Override
  public void close() {
    kube.close();
    upstream.close();
    server.stop(0);
    threads.shutdownNow();
  }
}
