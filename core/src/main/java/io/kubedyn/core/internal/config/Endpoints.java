package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import io.kubernetes.client.openapi.ApiClient;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import javax.annotation.Nullable;

/**
 * The sources of configuration. None sends a request or runs a plugin, and none falls back to a
 * default address: each gives an endpoint or throws {@link ConfigException} with the cause.
 */
public final class Endpoints {
  private Endpoints() {}

  /** That context of one kubeconfig, or its current context if null. */
  public static Endpoint fromKubeconfig(Path file, @Nullable String context) {
    return fromKubeconfig(file, context, Environment.system());
  }

  static Endpoint fromKubeconfig(Path file, @Nullable String context, Environment environment) {
    return Kubeconfig.read(List.of(file)).endpoint(context, environment);
  }

  /** The service account of the pod that this process runs in. */
  public static Endpoint inCluster() {
    return inCluster(Environment.system());
  }

  static Endpoint inCluster(Environment environment) {
    return ServiceAccount.endpoint(environment);
  }

  /**
   * The merged files of {@code KUBECONFIG} if it is set, else {@code ~/.kube/config} if it exists,
   * else the pod's service account. A source that is there but faulty is never passed over.
   */
  public static Endpoint fromEnvironment(@Nullable String context) {
    return fromEnvironment(context, Environment.system());
  }

  static Endpoint fromEnvironment(@Nullable String context, Environment environment) {
    String list = environment.variable("KUBECONFIG");
    if (!list.isEmpty()) {
      List<Path> files =
          environment.paths("KUBECONFIG").stream().filter(f -> !Files.notExists(f)).toList();
      if (files.isEmpty()) {
        throw new ConfigException("KUBECONFIG names no file that exists: " + list);
      }
      return Kubeconfig.read(files).endpoint(context, environment);
    }
    Path usual = environment.home().resolve(".kube").resolve("config");
    if (Files.exists(usual, LinkOption.NOFOLLOW_LINKS)) {
      return fromKubeconfig(usual, context, environment);
    }
    String looked = "KUBECONFIG is not set, " + usual + " does not exist";
    if (context != null && !context.isEmpty()) {
      throw new ConfigException("No kubeconfig holds the context \"" + context + "\": " + looked);
    }
    if (environment.variable(ServiceAccount.HOST).isEmpty()) {
      throw new ConfigException(
          "No cluster is configured: %s, and this is not a pod (%s is not set)"
              .formatted(looked, ServiceAccount.HOST));
    }
    return inCluster(environment);
  }

  /** Borrows the client, which is never changed or closed. A token set on it later is sent too. */
  public static Endpoint fromApiClient(ApiClient client) {
    return fromApiClient(client, Environment.system());
  }

  static Endpoint fromApiClient(ApiClient client, Environment environment) {
    return new BorrowedEndpoint(client, environment);
  }
}
