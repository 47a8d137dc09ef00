package io.kubedyn.examples.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubedyn.Kube;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Every workspace is the one control plane, reached through {@code kubectl proxy}. */
@ExtendWith(ControlPlaneExtension.class)
@Timeout(120)
@ResourceLock("the shared control plane's kinds")
class KcpTenantIT {
  private static final String READY_WORKSPACES =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: workspaces.tenancy.kcp.io}
      spec:
        group: tenancy.kcp.io
        scope: Cluster
        names: {kind: Workspace, plural: workspaces}
        versions:
          - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
      ---
      {apiVersion: tenancy.kcp.io/v1alpha1, kind: Workspace, metadata: {name: staging}, spec: {cluster: s1}}
      ---
      {apiVersion: tenancy.kcp.io/v1alpha1, kind: Workspace, metadata: {name: bakery}, spec: {cluster: b1}, status: {phase: Ready}}
      """;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<String> written = new CopyOnWriteArrayList<>();

  @Test
  void theTenantsSettingsGoIntoItsWorkspace(ControlPlane plane, @TempDir Path folder)
      throws IOException {
    String namespace = plane.newNamespace();
    HttpServer front =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    ExecutorService threads = Executors.newCachedThreadPool();
    Process proxy =
        new ProcessBuilder(
                plane.kubectlPath().toString(),
                "proxy",
                "--port=0",
                "--kubeconfig=" + plane.kubeconfig())
            .start();
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            current-context: kcp
            clusters: [{name: kcp, cluster: {server: "http://127.0.0.1:%d/clusters/root"}}]
            contexts: [{name: kcp, context: {cluster: kcp, namespace: %s}}]
            """
                .formatted(front.getAddress().getPort(), namespace));
    try (BufferedReader output = proxy.inputReader();
        Kube kube = Kube.builder().kubeconfig(kubeconfig).connect()) {
      String upstream = output.readLine().replace("Starting to serve on ", "http://");
      front.createContext("/clusters/", exchange -> forward(exchange, upstream));
      front.setExecutor(threads);
      front.start();
      kube.applier().fieldManager("kcp").apply(Manifests.parse(READY_WORKSPACES));
      written.clear();

      KcpTenant.onboard(kube, "root:staging", "bakery");
    } finally {
      proxy.destroy();
      front.stop(0);
      threads.shutdownNow();
    }

    assertThat(written).containsExactly("root:staging", "root:staging:bakery");
    assertThat(
            plane.kubectl(
                "get",
                "-n",
                namespace,
                "configmap/tenant",
                "-o",
                "jsonpath={.data.parent} {.data.cluster}"))
        .isEqualTo("s1 b1");
  }

  private void forward(HttpExchange exchange, String upstream) throws IOException {
    String[] parts = exchange.getRequestURI().toString().split("/", 4);
    if (exchange.getRequestMethod().equals("PATCH")) {
      written.add(parts[2]);
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(upstream + "/" + parts[3]))
            .method(
                exchange.getRequestMethod(),
                HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
    exchange
        .getRequestHeaders()
        .getOrDefault("Content-Type", List.of())
        .forEach(type -> request.header("Content-Type", type));
    HttpResponse<InputStream> response =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()).join();
    try (exchange;
        InputStream body = response.body()) {
      exchange.sendResponseHeaders(response.statusCode(), 0);
      // Line by line, for watches.
      for (int next = body.read(); next >= 0; next = body.read()) {
        exchange.getResponseBody().write(next);
        if (next == '\n') {
          exchange.getResponseBody().flush();
        }
      }
    }
  }
}
