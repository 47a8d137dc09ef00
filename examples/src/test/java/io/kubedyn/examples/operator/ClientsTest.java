package io.kubedyn.examples.operator;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientsTest {
  @TempDir Path folder;

  @Test
  void refusesToGuessACluster() {
    assertThatIOException()
        .isThrownBy(() -> Clients.fromEnvironment(Map.of()))
        .withMessageContaining("set KUBECONFIG");
  }

  @Test
  void refusesAKubeconfigThatIsMissingOrNamesNoServer() throws IOException {
    Path file = folder.resolve("config");
    Map<String, String> environment = Map.of("KUBECONFIG", file.toString());
    assertThatIOException()
        .isThrownBy(() -> Clients.fromEnvironment(environment))
        .withMessageContaining("must name one file");

    Files.writeString(file, "{contexts: [], clusters: [], users: []}");
    assertThatIOException()
        .isThrownBy(() -> Clients.fromEnvironment(environment))
        .withMessageContaining("names no server");

    Files.writeString(file, "token: [hunter2");
    assertThatIOException()
        .isThrownBy(() -> Clients.fromEnvironment(environment))
        .withMessage(file + " is not a kubeconfig")
        .withNoCause();
  }
}
