package io.kubedyn;

import com.sun.net.httpserver.HttpExchange;
import io.kubedyn.testkit.ControlPlane;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.tls.Certificates;
import okhttp3.tls.HandshakeCertificates;

/** The far side of a test's proxy: it passes requests on to a control plane, as the admin. */
public final class Upstream implements AutoCloseable {
  private final URI server;
  private final String token;
  private final OkHttpClient client;
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();

  public Upstream(ControlPlane plane) throws IOException {
    server = plane.server();
    token =
        Pattern.compile("token: (\\S+)")
            .matcher(Files.readString(plane.kubeconfig()))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    client =
        trusting(plane)
            // Any duplicate must be the library's doing.
            .retryOnConnectionFailure(false)
            .readTimeout(Duration.ZERO)
            .build();
  }

  static OkHttpClient.Builder trusting(ControlPlane plane) {
    try {
      HandshakeCertificates trust =
          new HandshakeCertificates.Builder()
              .addTrustedCertificate(
                  Certificates.decodeCertificatePem(Files.readString(plane.caCertificate())))
              .build();
      return new OkHttpClient.Builder()
          .sslSocketFactory(trust.sslSocketFactory(), trust.trustManager());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A kubeconfig for a proxy that speaks plain HTTP on loopback. */
  public static Path plainKubeconfig(Path file, int port, String path) throws IOException {
    return Files.writeString(
        file,
        """
        current-context: proxy
        clusters: [{name: proxy, cluster: {server: "http://127.0.0.1:%d%s"}}]
        contexts: [{name: proxy, context: {cluster: proxy}}]
        """
            .formatted(port, path));
  }

  /** Sends the request to this path and query, and returns the open answer. */
  public Response send(HttpExchange exchange, String target) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    Request.Builder request =
        new Request.Builder()
            .url(server.resolve(target).toString())
            .method(exchange.getRequestMethod(), body.length == 0 ? null : RequestBody.create(body))
            .header("Authorization", "Bearer " + token);
    for (String name : List.of("Accept", "Content-Type", "User-Agent")) {
      exchange
          .getRequestHeaders()
          .getOrDefault(name, List.of())
          .forEach(value -> request.addHeader(name, value));
    }
    Call call = client.newCall(request.build());
    calls.add(call);
    return call.execute();
  }

  /** Passes the answer on, but no more of its body than so many bytes. */
  public static void relay(Response response, HttpExchange exchange, long most) throws IOException {
    for (String name : List.of("Content-Type", "Retry-After")) {
      response.headers(name).forEach(value -> exchange.getResponseHeaders().add(name, value));
    }
    exchange.sendResponseHeaders(response.code(), 0);
    InputStream from = response.body().byteStream();
    OutputStream to = exchange.getResponseBody();
    byte[] buffer = new byte[8192];
    long left = most;
    // Flushing each piece is what lets a watch through.
    for (int read = 0; read >= 0 && left > 0; read = left > 0 ? from.read(buffer) : -1) {
      to.write(buffer, 0, (int) Math.min(read, left));
      to.flush();
      left -= read;
    }
  }

  @Override
  public void close() {
    calls.forEach(Call::cancel);
    client.connectionPool().evictAll();
  }
}
