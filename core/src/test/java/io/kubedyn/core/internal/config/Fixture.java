package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.core.ConfigException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A TLS server on loopback, and a folder, variables and a clock that stand in for the real ones.
 */
abstract class Fixture {
  /** Part of every credential that must stay out of messages. */
  static final String SECRET = "s3cr3t";

  static final HeldCertificate CA = new HeldCertificate.Builder().certificateAuthority(0).build();

  @TempDir Path dir;
  final MockWebServer server = new MockWebServer();
  final Map<String, String> variables = new HashMap<>(Map.of("PATH", "/usr/bin:/bin"));
  final Set<String> rejected = ConcurrentHashMap.newKeySet();
  final ConnectionPool pool = new ConnectionPool();
  volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
  Duration renewalLimit = Duration.ofSeconds(30);

  @BeforeEach
  void startServer() throws IOException {
    serveAs("127.0.0.1");
    server.requestClientAuth();
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return answer(request);
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
    write("ca.crt", CA.certificatePem());
  }

  @AfterEach
  void stopServer() {
    pool.evictAll();
    server.close();
  }

  /** Tells who asked: the certificate's name, then the Authorization header. */
  MockResponse answer(RecordedRequest request) {
    String who =
        Stream.concat(
                request.getHandshake().peerCertificates().stream()
                    .limit(1)
                    .map(peer -> ((X509Certificate) peer).getSubjectX500Principal().getName()),
                request.getHeaders().values("Authorization").stream())
            .collect(joining(" "));
    return new MockResponse.Builder().code(rejected.contains(who) ? 401 : 200).body(who).build();
  }

  void serveAs(String name) {
    HeldCertificate own =
        new HeldCertificate.Builder().addSubjectAlternativeName(name).signedBy(CA).build();
    server.useHttps(
        new HandshakeCertificates.Builder()
            .heldCertificate(own)
            .addTrustedCertificate(CA.certificate())
            .build()
            .sslSocketFactory());
  }

  static HeldCertificate.Builder certificate(String name) {
    return new HeldCertificate.Builder().commonName(name).signedBy(CA);
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  Environment environment() {
    return new Environment(
        variables, dir.resolve("home"), dir.resolve("account"), () -> now, renewalLimit);
  }

  String address() {
    return "https://127.0.0.1:" + server.getPort();
  }

  /** The settings of a cluster for the server. */
  String cluster() {
    return "server: '" + address() + "', certificate-authority: ca.crt";
  }

  static String kubeconfig(String cluster, String user) {
    return """
        current-context: main
        contexts:
        - {name: main, context: {cluster: c, user: u}}
        clusters:
        - {name: c, cluster: {%s}}
        users:
        - {name: u, user: {%s}}
        """
        .formatted(cluster, user);
  }

  Endpoint load(String user) {
    return load(cluster(), user);
  }

  Endpoint load(String cluster, String user) {
    return load(write("config", kubeconfig(cluster, user)));
  }

  Endpoint load(Path file) {
    return Endpoints.fromKubeconfig(file, null, environment());
  }

  /** Exports to another folder, where no relative path leads anywhere. */
  Path export(Endpoint endpoint) {
    Path file = write("elsewhere/exported", "");
    endpoint.export(endpoint.server(), endpoint.namespace(), file);
    return file;
  }

  Path write(String name, String content) {
    try {
      Files.createDirectories(dir.resolve(name).getParent());
      return Files.writeString(dir.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void script(String name, String body) throws IOException {
    Files.setPosixFilePermissions(
        write(name, "#!/bin/sh\ncd '" + dir + "'\n" + body + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  /** A call as the transport makes it, on a pool of its own. It can reach only loopback. */
  Call call(Endpoint endpoint, Request.Builder request) {
    return endpoint
        .http()
        .newBuilder()
        .connectionPool(pool)
        .dns(
            host -> {
              if (!host.equals("127.0.0.1")) {
                throw new UnknownHostException(host);
              }
              return List.of(InetAddress.getLoopbackAddress());
            })
        .build()
        .newCall(request.build());
  }

  Call call(Endpoint endpoint) {
    return call(endpoint, new Request.Builder().url(endpoint.server()));
  }

  String whoIs(Endpoint endpoint) throws IOException {
    try (Response response = call(endpoint).execute()) {
      return response.isSuccessful() ? response.body().string() : "status " + response.code();
    }
  }

  /** Asserts a refusal that shows no credential, in its causes either. */
  static AbstractThrowableAssert<?, ?> assertRefused(ThrowingCallable action) {
    Throwable thrown = catchThrowable(action);
    assertThat(thrown).isInstanceOf(ConfigException.class);
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      assertThat(cause.toString()).doesNotContain(SECRET);
    }
    return assertThat(thrown);
  }
}
