package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import okhttp3.HttpUrl;

/** The settings that Kubernetes gives to a pod. */
final class ServiceAccount {
  static final String HOST = "KUBERNETES_SERVICE_HOST";
  private static final String PORT = "KUBERNETES_SERVICE_PORT";

  private ServiceAccount() {}

  static Endpoint endpoint(Environment environment) {
    String host = environment.variable(HOST);
    String port = environment.variable(PORT);
    if (host.isEmpty() || port.isEmpty()) {
      throw new ConfigException(
          "This is not a pod: " + (host.isEmpty() ? HOST : PORT) + " is not set");
    }
    HttpUrl url =
        Server.address(
            "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port,
            HOST + " with " + PORT);
    Path token = environment.serviceAccount().resolve("token");
    CredentialSource source =
        new StoredCredentials(
            () ->
                new Credential(
                    StoredCredentials.tokenIn(token, "The service account's token"),
                    null,
                    Instant.MAX),
            environment.clock());
    Path authority = environment.serviceAccount().resolve("ca.crt");

    return new ConfiguredEndpoint(
        new Server(
            url,
            () ->
                Pem.certificates(
                    ConfigFiles.readText(authority, "The service account's certificate authority"),
                    authority.toString())),
        new User(source, Impersonation.NONE),
        namespace(environment),
        environment,
        List.of());
  }

  /** What a context with no namespace means. As in kubectl, a pod is known by its token. */
  static String namespaceIfInPod(Environment environment) {
    boolean inPod =
        !environment.variable(HOST).isEmpty()
            && !environment.variable(PORT).isEmpty()
            && Files.isRegularFile(environment.serviceAccount().resolve("token"));
    return inPod ? namespace(environment) : "default";
  }

  private static String namespace(Environment environment) {
    String namespace = environment.variable("POD_NAMESPACE");
    Path file = environment.serviceAccount().resolve("namespace");
    if (namespace.isEmpty() && Files.exists(file)) {
      namespace = ConfigFiles.readText(file, "The service account's namespace");
    }
    return namespace.isEmpty() ? "default" : namespace;
  }
}
