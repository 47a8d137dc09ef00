package io.kubedyn.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import okhttp3.HttpUrl;

/**
 * The nodes' port, at which the API server asks for logs. It answers nobody without the API
 * server's certificate.
 */
final class LogServer {
  private static final Pattern PATH = Pattern.compile("/containerLogs/([^/]+)/([^/]+)/([^/]+)");

  private final HttpsServer server;
  private final Kubelet kubelet;

  LogServer(SSLContext tls, Kubelet kubelet, Workers workers) {
    this.kubelet = kubelet;
    try {
      server =
          HttpsServer.create(new InetSocketAddress(InetAddress.getAllByName(Ports.HOST)[0], 0), 0);
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot open the nodes' port", e);
    }
    server.setHttpsConfigurator(
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters required = tls.getDefaultSSLParameters();
            required.setNeedClientAuth(true);
            parameters.setSSLParameters(required);
          }
        });
    server.createContext("/", this::answer);
    server.setExecutor(workers.blocking);
    // Its thread is a daemon only if a daemon starts it.
    CompletableFuture.runAsync(server::start, workers.blocking).join();
  }

  int port() {
    return server.getAddress().getPort();
  }

  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      HttpUrl url = HttpUrl.get(Ports.url("https", port()) + exchange.getRequestURI());
      Matcher path = PATH.matcher(exchange.getRequestURI().getPath());
      if (!path.matches()) {
        refuse(exchange, "a simulated node serves only logs");
        return;
      }
      boolean previous = "true".equals(url.queryParameter("previous"));
      ContainerLog log =
          kubelet.log(path.group(1), path.group(2), path.group(3), previous).orElse(null);
      if (log == null) {
        String container = "container \"" + path.group(3) + "\" in pod \"" + path.group(2) + "\"";
        refuse(
            exchange,
            previous
                ? "previous terminated " + container + " not found"
                : container + " is waiting to start");
        return;
      }
      exchange.sendResponseHeaders(200, 0);
      write(log, url, exchange.getResponseBody());
    } catch (InterruptedException stopped) {
      // The control plane is being closed.
    }
  }

  private static void write(ContainerLog log, HttpUrl url, OutputStream out)
      throws IOException, InterruptedException {
    Instant since =
        Optional.ofNullable(url.queryParameter("sinceTime"))
            .map(Instant::parse)
            .or(() -> number(url, "sinceSeconds").map(Instant.now()::minusSeconds))
            .orElse(Instant.MIN);
    long room = number(url, "limitBytes").orElse(Long.MAX_VALUE);
    List<ContainerLog.Line> lines = log.lines();
    int seen = lines.size();
    lines =
        lines.subList(
            (int) Math.max(0, seen - number(url, "tailLines").orElse(Long.MAX_VALUE)), seen);
    do {
      for (ContainerLog.Line line : lines) {
        byte[] bytes =
            (("true".equals(url.queryParameter("timestamps")) ? line.time() + " " : "")
                    + line.text()
                    + "\n")
                .getBytes(UTF_8);
        int length = line.time().isBefore(since) ? 0 : (int) Math.min(room, bytes.length);
        out.write(bytes, 0, length);
        room -= length;
      }
      out.flush();
      lines =
          room > 0 && "true".equals(url.queryParameter("follow"))
              ? log.awaitAfter(seen)
              : List.of();
      seen += lines.size();
    } while (!lines.isEmpty());
  }

  private static Optional<Long> number(HttpUrl url, String parameter) {
    return Optional.ofNullable(url.queryParameter(parameter)).map(Long::parseLong);
  }

  private static void refuse(HttpExchange exchange, String message) throws IOException {
    byte[] body = message.getBytes(UTF_8);
    exchange.sendResponseHeaders(400, body.length);
    exchange.getResponseBody().write(body);
  }
}
