package io.kubedyn.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.manifest.ManifestException;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.core.rest.ResourceClient;
import io.kubernetes.client.openapi.ApiClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Input without end is refused, in a JVM of 256 MB that exits if it runs out of memory. */
class SmallHeapIT {
  @Test
  @Timeout(180)
  void endlessInputIsRefused() throws Exception {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dsun.net.httpserver.nodelay=true",
                "-cp",
                System.getProperty("java.class.path"),
                Trials.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
      assertThat(jvm.waitFor()).as(output).isZero();
      assertThat(output).endsWith("all refused\n");
    } finally {
      jvm.destroyForcibly();
    }
  }

  static final class Trials {
    private static final String HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    private static final String TOO_LARGE = "larger than the limit";
    private static final String TOO_DENSE = "more than the limit of 1048576 JSON values";
    private static final String TOO_LONG = "limit of 67108864 bytes for whole lists";

    private Trials() {}

    public static void main(String[] args) throws Exception {
      int status = 1;
      try {
        manifests();
        answers();
        System.out.println("all refused");
        status = 0;
      } catch (AssertionError | RuntimeException e) {
        System.out.println(e);
      } finally {
        System.exit(status);
      }
    }

    private static void manifests() {
      assertRefused(endless("# comment\n"));
      assertRefused(text(HEAD + "data: {a: " + "x".repeat(20 << 20) + "}"));
      assertRefused(text(HEAD + "data: " + "[".repeat(1 << 20)));
      assertRefused(text(HEAD + "data: [" + "{},".repeat(8 << 20) + "]"));
      assertRefused(text(HEAD + "data: [" + "a,".repeat(12 << 20) + "]"));
      assertRefused(
          text(
              "{\"kind\":\"A\",\"apiVersion\":\"v1\",\"a\":["
                  + "{\"a\":0},".repeat(3 << 20)
                  + "0]}"));
      assertRefused(
          text(
              HEAD
                  + "a0: &a0 [x, x]\n"
                  + IntStream.range(1, 60)
                      .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
                      .collect(joining())));
    }

    private static void answers() throws Exception {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.setExecutor(Executors.newCachedThreadPool());
      server.createContext("/", Trials::answer);
      server.start();
      ApiClient api =
          new ApiClient().setBasePath("http://127.0.0.1:" + server.getAddress().getPort());
      try (Connection connection = Connection.builder().apiClient(api).build()) {
        ResourceClient maps = ResourceClient.of(connection, MockCluster.CONFIG_MAPS);
        for (String name : List.of("plain", "gzip", "error")) {
          assertThatThrownBy(() -> maps.get(name)).hasMessageContaining(TOO_LARGE);
        }
        assertThat(
                connection
                    .operations()
                    .map(Collections.nCopies(16, maps), client -> catchThrowable(client::list)))
            .allSatisfy(refusal -> assertThat(refusal).hasMessageContaining(TOO_LARGE));
        assertThatThrownBy(
                () ->
                    ListWatch.history(
                        maps, MockCluster.OBJECT.with("metadata.resourceVersion", "1")))
            .hasMessageContaining(TOO_LARGE);
        assertThatThrownBy(() -> maps.get("dense")).hasMessageContaining(TOO_DENSE);
        assertThat(
                connection
                    .operations()
                    .map(
                        Collections.nCopies(4, maps.inNamespace("pages")),
                        client -> catchThrowable(client::list)))
            .allSatisfy(refusal -> assertThat(refusal).hasMessageContaining(TOO_LONG));
        assertThatThrownBy(() -> maps.inNamespace("blank").stream().toList())
            .hasMessageContaining("empty pages");
      }
    }

    private static void answer(HttpExchange exchange) throws IOException {
      String path = exchange.getRequestURI().getPath();
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange
          .getResponseHeaders()
          .set("Content-Encoding", path.endsWith("gzip") ? "gzip" : "identity");
      exchange.sendResponseHeaders(path.endsWith("error") ? 500 : 200, 0);
      try (OutputStream body =
          path.endsWith("gzip")
              ? new GZIPOutputStream(exchange.getResponseBody())
              : exchange.getResponseBody()) {
        if (path.contains("/pages/") || path.contains("/blank/")) {
          String items =
              String.join(
                  ",",
                  Collections.nCopies(
                      path.contains("/pages/") ? 500 : 0, "{\"metadata\":{\"name\":\"a\"}}"));
          body.write(
              "{\"metadata\":{\"continue\":\"%s\"},\"items\":[%s]}"
                  .formatted(UUID.randomUUID(), items)
                  .getBytes(UTF_8));
        } else if (path.endsWith("dense")) {
          body.write(("{\"items\":[" + "{},".repeat(10 << 20) + "{}]}").getBytes(UTF_8));
        } else {
          endless("{\"a\":").transferTo(body);
        }
      }
    }

    private static void assertRefused(InputStream input) {
      assertThatThrownBy(() -> Manifests.read(input, "big.yaml"))
          .isInstanceOf(ManifestException.class)
          .hasMessageStartingWith("big.yaml");
    }

    private static InputStream text(String text) {
      return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    private static InputStream endless(String piece) {
      byte[] chunk = piece.getBytes(UTF_8);
      return new InputStream() {
        private int next;

        @Override
        public int read() {
          next %= chunk.length;
          return chunk[next++] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
          for (int i = 0; i < length; i++) {
            into[offset + i] = (byte) read();
          }
          return length;
        }
      };
    }
  }
}
