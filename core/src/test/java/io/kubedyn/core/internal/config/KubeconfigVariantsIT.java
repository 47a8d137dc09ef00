package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.FileVariants;
import io.kubedyn.testkit.Binaries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** kubectl reads a kubeconfig without a server, so these tests start none but the fixture's. */
class KubeconfigVariantsIT extends Fixture {
  private String config() {
    return """
        apiVersion: v1
        kind: Config
        current-context: 本番 prod
        contexts:
        - name: 本番 prod
          context:
            cluster: кластер
            user: zoë@example.com
            namespace: shop
        clusters:
        - name: кластер
          cluster:
            server: %s
            certificate-authority: ca.crt
        users:
        - name: zoë@example.com
          user:
            token: abc
        """
        .formatted(address());
  }

  @Test
  void ordinaryVariantsMeanWhatTheyMeanToKubectl() throws Exception {
    write("ca.crt", CA.certificatePem().replace("\n", "\r\n"));
    for (Map.Entry<String, byte[]> variant : FileVariants.of(config()).entrySet()) {
      Path file = Files.write(dir.resolve("config"), variant.getValue());
      Endpoint endpoint = load(file);

      assertThat(String.join(" ", endpoint.namespace(), "" + endpoint.server(), whoIs(endpoint)))
          .as(variant.getKey())
          .isEqualTo(kubectlSees(file));
    }
  }

  @Test
  void faultyVariantsAreRefusedWithTheirCause() throws IOException {
    for (Map.Entry<String, byte[]> variant : FileVariants.faulty(config()).entrySet()) {
      Path file = Files.write(dir.resolve("config"), variant.getValue());

      assertRefused(() -> load(file)).hasMessageContainingAll(file.toString(), variant.getKey());
    }
  }

  private static String kubectlSees(Path file) throws IOException {
    Process kubectl =
        new ProcessBuilder(
                Binaries.locate().kubectl().toString(),
                "--kubeconfig=" + file,
                "config",
                "view",
                "--minify",
                "--raw",
                "-o=jsonpath={.contexts[0].context.namespace} {.clusters[0].cluster.server}/ Bearer {.users[0].user.token}")
            .redirectErrorStream(true)
            .start();
    return new String(kubectl.getInputStream().readAllBytes(), UTF_8);
  }
}
