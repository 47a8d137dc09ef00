package io.kubedyn.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartingServerTest {
  @Test
  void aListOfAllKindsWaitsUntilTheServerHasStarted(@TempDir Path dir) throws IOException {
    AtomicInteger asked = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String answer =
              switch (exchange.getRequestURI().getPath()) {
                case "/readyz" -> asked.incrementAndGet() < 3 ? "[-]poststarthook/a failed" : "ok";
                case "/api" -> asked.get() < 3 ? "{'versions':[]}" : "{'versions':['v1']}";
                case "/apis" -> "{'groups':[]}";
                case "/api/v1" ->
                    "{'groupVersion':'v1','resources':[{'name':'pods','kind':'Pod','namespaced':true,'verbs':['list']}]}";
                default ->
                    "{'apiVersion':'v1','kind':'PodList','metadata':{'resourceVersion':'1'},'items':[{'metadata':{'name':'p','namespace':'a'}}]}";
              };
          byte[] body = answer.replace('\'', '"').getBytes(UTF_8);
          exchange.sendResponseHeaders(answer.startsWith("[-]") ? 500 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    Path config =
        Files.writeString(
            dir.resolve("config"),
            """
        current-context: c
        contexts: [{name: c, context: {cluster: c}}]
        clusters: [{name: c, cluster: {server: "http://127.0.0.1:%d"}}]
        """
                .formatted(server.getAddress().getPort()));
    try (Kube kube = Kube.builder().kubeconfig(config).namespace("a").connect()) {
      assertThat(kube.allKinds().list().objects())
          .extracting(KubeObject::name)
          .containsExactly("p");
    } finally {
      server.stop(0);
    }
  }
}
