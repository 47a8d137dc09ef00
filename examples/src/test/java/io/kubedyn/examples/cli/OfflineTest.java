package io.kubedyn.examples.cli;

import static io.kubedyn.examples.cli.Run.configMap;
import static io.kubedyn.examples.cli.Run.kubedyn;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OfflineTest {
  @TempDir Path folder;

  @Test
  void readsFoldersAndStdinInTheOrderGiven() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("deep")).resolve("a.yaml"), configMap("a", "1"));

    Run run =
        Run.withInput(
            configMap("b", "2"),
            "read",
            "-f",
            "-",
            "-f",
            folder.toString(),
            "-n",
            "x",
            "--context",
            "x",
            "--kubeconfig",
            "x");

    assertThat(run.out().lines().map(line -> KubeObject.fromJson(line).name()))
        .containsExactly("b", "a");
    assertThat(run.err()).isEmpty();
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void jsonEscapesControlCharactersAndKeepsTheirValue() {
    Run run = Run.withInput(configMap("a", "é\\e[2J\\x9b\\u202e"), "read", "-f", "-");

    assertThat(run.out().strip()).matches("[ -~é]+");
    assertThat(KubeObject.fromJson(run.out()).string("data.key"))
        .contains("é\033[2J\233" + (char) 0x202e);
  }

  @Test
  void errorsEscapeControlCharacters() {
    Run run = kubedyn("read", "-f", folder.resolve("a\033[2J.yaml").toString());

    assertThat(run.err()).contains("a\\u001b[2J.yaml").doesNotContain("\033");
  }

  @Test
  void aFaultNamesItsFileAndPrintsNoObjectsOrStackTrace() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("bad.yaml"), configMap("a", "1") + "---\napiVersion: v1\n");

    Run run = kubedyn("read", "-f", file.toString());

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).startsWith("error: ").contains("bad.yaml", "kind").hasLineCount(1);
  }

  @Test
  void applyRefusesAnInputWithNoObjects() {
    assertThat(Run.withInput("# nothing\n---\n", "apply", "-f", "-"))
        .isEqualTo(new Run(1, "", "error: no objects in stdin\n"));
  }

  @Test
  void aMissingKubeconfigIsNamed() {
    Run run = kubedyn("resolve", "pods", "--kubeconfig", folder.resolve("absent").toString());

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("absent").hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "aply",
        "read",
        "read -f",
        "read -f=",
        "resolve",
        "resolve a b",
        "apply -f x -o xml",
        "-n x read -f x"
      })
  void wrongUsageExitsWithTwo(String line) {
    Run run = kubedyn(line.isEmpty() ? new String[0] : line.split(" "));

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).startsWith("error: ").contains("Usage: kubedyn");
  }

  @Test
  void helpIsAResult() {
    Run run = kubedyn("apply", "--help");

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("--force-conflicts", "--kubeconfig");
  }

  @Test
  void failsWhenResultsCannotBeWritten() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), closed, OutputStream.nullOutputStream(), false);

    assertThat(Main.run(terminal, "--help")).isEqualTo(1);
  }
}
