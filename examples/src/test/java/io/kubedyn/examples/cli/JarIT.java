package io.kubedyn.examples.cli;

import static io.kubedyn.examples.cli.Run.configMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs the jar of this build through the launcher. */
@ExtendWith(ControlPlaneExtension.class)
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JarIT {
  @TempDir Path folder;

  @Test
  void theJarIsFreshAndSpeaksUtf8InAnyLocale() throws Exception {
    Run run = Run.of(launch("read", "-f", "-"), configMap("a", "café ☕"));

    assertThat(run.err()).isEmpty();
    assertThat(run.out()).contains("café ☕");
  }

  @Test
  void aVerbsFirstSuccessLeavesAnArchiveWhoseDamageDoesNoHarm() throws Exception {
    for (Path old : archivesOfRead()) {
      Files.delete(old);
    }
    assertThat(Run.of(launch("read", "-f", "-"), "{").exitCode()).isNotZero();
    assertThat(archivesOfRead()).isEmpty();

    Run first = Run.of(launch("read", "-f", "-"), configMap("a", "b"));
    assertThat(archivesOfRead()).singleElement().asString().endsWith(".jsa");
    assertThat(Run.of(launch("read", "-f", "-"), configMap("a", "b"))).isEqualTo(first);

    Path archive = archivesOfRead().get(0);
    byte[] damaged = Files.readAllBytes(archive);
    Arrays.fill(damaged, damaged.length / 4, damaged.length / 2, (byte) 0);
    Files.delete(archive);
    Files.write(archive, damaged);
    Run later = Run.of(launch("read", "-f", "-"), configMap("a", "b"));
    Files.delete(archive);
    assertThat(later.exitCode()).isZero();
    assertThat(later.out()).isEqualTo(first.out());
  }

  private static List<Path> archivesOfRead() throws IOException {
    try (Stream<Path> files = Files.list(Files.createDirectories(Path.of("target/classes-data")))) {
      return files.filter(file -> file.getFileName().toString().startsWith("read-")).toList();
    }
  }

  @Test
  void theDemoNeedsNothingRunBeforeIt() throws Exception {
    Run run = Run.of(launch("demo"), "");

    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.out())
        .containsSubsequence(
            "pre-install hook succeeded",
            "cannot pull its image",
            "rollback: complete",
            "revision 2 failed",
            "ImagePullBackOff",
            "revision 3 deployed",
            "5 created",
            "5 unchanged",
            "rcp is Recipe",
            "conflict: bakery owns",
            "celsius",
            "1 configured",
            "bakery/oven met");
  }

  @Test
  void aSignalStillGivesTheReport(ControlPlane plane) throws Exception {
    String namespace = plane.newNamespace();
    plane.kubectlWithInput(
        configMap("stuck, finalizers: [example.com/hold]", "1"),
        "create",
        "-n",
        namespace,
        "-f",
        "-");
    plane.kubectl("delete", "configmap/stuck", "-n", namespace, "--wait=false");
    Path file =
        Files.writeString(
            folder.resolve("bundle.yaml"),
            "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: early}\n"
                + configMap("stuck", "1"));

    Process apply =
        launch(
            "apply",
            "-f",
            file.toString(),
            "-n",
            namespace,
            "--kubeconfig",
            plane.kubeconfig().toString());
    assertThat(apply.errorReader(UTF_8).readLine()).contains("waiting", "stuck");
    apply.toHandle().destroy();

    Run run = Run.of(apply, "");
    assertThat(run.out()).contains("/early created", "1 created");
    assertThat(run.err()).startsWith("error: ").contains("interrupted");
    assertThat(run.exitCode()).isNotZero();
  }

  @Test
  @EnabledIfSystemProperty(
      named = "kubedyn.shared",
      matches = ".+",
      disabledReason = "needs the shared inputs")
  void readsScalarsAsKubectlDoes() throws Exception {
    Path inputs = Path.of(System.getProperty("kubedyn.shared"), "inputs");

    Run run = Run.of(launch("read", "-f", inputs.resolve("scalars.yaml").toString()), "");

    assertThat(JsonParser.parseString(run.out()))
        .isEqualTo(JsonParser.parseString(Files.readString(inputs.resolve("scalars.json"))));
  }

  private Process launch(String... args) throws IOException {
    ProcessBuilder launcher =
        new ProcessBuilder(Path.of("kubedyn").toAbsolutePath().toString())
            .directory(folder.toFile());
    launcher.command().addAll(List.of(args));
    Map<String, String> environment = launcher.environment();
    environment
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("JAVA_OPTS", "-Dfile.encoding=US-ASCII");
    for (String setting : List.of("version", "binaries", "cache")) {
      String value = System.getProperty("kubedyn.testkit." + setting);
      if (value != null) {
        environment.put("KUBEDYN_TESTKIT_" + setting.toUpperCase(Locale.ROOT), value);
      }
    }
    return launcher.start();
  }
}
