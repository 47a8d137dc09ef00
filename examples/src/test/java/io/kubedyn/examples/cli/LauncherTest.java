package io.kubedyn.examples.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The launcher in a checkout of its own, with scripts in place of Maven and Java. */
@Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherTest {
  private static final String MAVEN =
      """
      cat; echo noise; echo build >> builds
      for arg; do case $arg in -Dkubedyn.jar=*) echo jar > "${arg#*=}" ;; esac; done
      """;

  @TempDir Path folder;
  private Path root;

  @BeforeEach
  void layOutACheckout() throws IOException {
    root = folder.resolve("a checkout");
    Files.createDirectories(root.resolve("core/src/main"));
    Files.writeString(root.resolve("core/src/main/A.java"), "");
    script(root.resolve("examples/kubedyn"), Files.readString(Path.of("kubedyn")));
    script(folder.resolve("bin/mvn"), MAVEN);
    script(folder.resolve("jdk/bin/java"), "printf '%s\\n' \"$@\"; cat");
    Files.createSymbolicLink(folder.resolve("bin/link"), Path.of("../a checkout/examples/kubedyn"));
  }

  @Test
  void buildsAMissingJarWithoutTouchingStdinOrStdout() throws Exception {
    Run run = Run.of(launch(), "input");

    assertThat(run.out())
        .contains("-Done=1\n-Dtwo=2\n-jar\n", "-Dkubedyn.terminal=false")
        .endsWith("/kubedyn.jar\ntwo words\ninput")
        .doesNotContain("noise");
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void buildsAgainOnlyAfterASourceChanges() throws Exception {
    Run.of(launch(), "");
    Run.of(launch(), "");
    assertThat(builds()).isEqualTo(1);

    Files.setLastModifiedTime(
        root.resolve("core/src/main/A.java"), FileTime.from(Instant.now().plusSeconds(60)));
    Run.of(launch(), "");
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void runsAtOnceShareOneBuild() throws Exception {
    for (Process process : List.of(launch(), launch(), launch())) {
      assertThat(Run.of(process, "").exitCode()).isZero();
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void takesOverTheLockOfADeadLauncher() throws Exception {
    Process dead = new ProcessBuilder("true").start();
    dead.waitFor();
    Files.createSymbolicLink(
        Files.createDirectory(root.resolve("examples/target")).resolve("launcher.lock"),
        Path.of(Long.toString(dead.pid())));

    assertThat(Run.of(launch(), "").exitCode()).isZero();
  }

  @Test
  void aFailedBuildShowsItsLogAndLeavesNoJar() throws Exception {
    script(folder.resolve("bin/mvn"), MAVEN + "exit 3");

    Run run = Run.of(launch(), "");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("noise", "the build failed");
    assertThat(root.resolve("examples/target").toFile().list()).containsExactly("launcher.log");
  }

  private Process launch() throws IOException {
    return launch("two words");
  }

  private Process launch(String argument) throws IOException {
    ProcessBuilder launcher =
        new ProcessBuilder(folder.resolve("bin/link").toString(), argument)
            .directory(folder.toFile());
    launcher.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
    launcher.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
    launcher.environment().put("JAVA_OPTS", "-Done=1 -Dtwo=2");
    return launcher.start();
  }

  private int builds() throws IOException {
    return Files.readAllLines(root.resolve("builds")).size();
  }

  private static void script(Path file, String body) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + body);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
