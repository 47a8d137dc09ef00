package io.kubedyn.examples.operator;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Official clients for a cluster that was named. {@code ClientBuilder.standard()} would guess one.
 */
final class Clients {
  private Clients() {}

  static ApiClient fromEnvironment(Map<String, String> environment) throws IOException {
    String kubeconfig = environment.getOrDefault("KUBECONFIG", "");
    if (!kubeconfig.isEmpty()) {
      return fromKubeconfig(Path.of(kubeconfig));
    }
    if (environment.getOrDefault("KUBERNETES_SERVICE_HOST", "").isEmpty()) {
      throw new IOException("no cluster: set KUBECONFIG, or run in a pod");
    }
    return ClientBuilder.cluster().build();
  }

  private static ApiClient fromKubeconfig(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("KUBECONFIG must name one file, and " + file + " is none");
    }
    KubeConfig config;
    try (Reader text = Files.newBufferedReader(file)) {
      config = KubeConfig.loadKubeConfig(text);
    } catch (RuntimeException e) {
      // The parser's message quotes the file, credentials included.
      throw new IOException(file + " is not a kubeconfig");
    }
    String server = config.getServer();
    if (server == null || server.isBlank()) {
      throw new IOException(file + " names no server for its current context");
    }
    config.setFile(file.toAbsolutePath().toFile());
    return ClientBuilder.kubeconfig(config).build();
  }
}
