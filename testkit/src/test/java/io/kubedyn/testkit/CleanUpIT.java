package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
@Isolated("counts the JVM's child processes")
class CleanUpIT {
  @TempDir Path folder;

  /** Holds a frozen control plane, the hardest to end, and exits without closing it. */
  static final class Forgetful {
    public static void main(String[] args) throws IOException {
      ControlPlane.builder().binaries(Path.of(args[0])).start().freeze();
      System.out.println("started");
      System.exit(System.in.read());
    }

    private Forgetful() {}
  }

  @ParameterizedTest
  @ValueSource(strings = {"System.exit", "SIGTERM", "SIGKILL"})
  void noProcessOutlivesTheJvm(String end) throws Exception {
    try (ChildJvm jvm =
        new ChildJvm(Forgetful.class, folder, Binaries.locate().folder().toString())) {
      assertThat(jvm.readLine()).isEqualTo("started");
      List<ProcessHandle> processes = jvm.process.descendants().toList();
      assertThat(processes).anyMatch(process -> commandLine(process).contains("kube-apiserver"));

      // Through the handle, which sends the signal and leaves the JVM's input open.
      switch (end) {
        case "SIGTERM" -> jvm.process.toHandle().destroy();
        case "SIGKILL" -> jvm.process.toHandle().destroyForcibly();
        default -> jvm.endInput();
      }
      jvm.process.waitFor();

      if (end.equals("SIGKILL")) {
        Poll.until(
            "the processes to end", () -> processes.stream().noneMatch(CleanUpIT::isRunning));
      } else {
        assertThat(folder).isEmptyDirectory();
      }
      assertThat(processes).noneMatch(CleanUpIT::isRunning);
    }
  }

  @Test
  void aFailedStartSaysWhyAndLeavesNothing() {
    List<ProcessHandle> before = ProcessHandle.current().descendants().toList();

    assertThatThrownBy(() -> ControlPlane.builder().apiServerFlags("--no-such-flag").start())
        .isInstanceOf(ControlPlaneException.class)
        .hasMessageContainingAll("kube-apiserver exited", "unknown flag: --no-such-flag");

    assertThat(ProcessHandle.current().descendants()).isSubsetOf(before);
  }

  @Test
  void binariesOfAnotherVersionAreRefused() {
    ControlPlane.Builder builder =
        ControlPlane.builder().binaries(Binaries.locate().folder()).version("1.0.0");

    assertThatThrownBy(builder::start).hasMessageContaining("Kubernetes 1.0.0 was asked for");
  }

  @Test
  void closeEndsEverythingEvenOnAnInterruptedThread() {
    List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
    ControlPlane plane = ControlPlane.builder().nodes(1).start();
    RequestLog log = plane.requests();

    Thread.currentThread().interrupt();
    plane.close();
    plane.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(ProcessHandle.current().descendants()).isSubsetOf(before);
    assertThat(Thread.getAllStackTraces().keySet())
        .map(Thread::getName)
        .noneMatch(name -> name.matches("kubedyn-testkit-nodes|HTTP-Dispatcher"));
    assertThat(plane.kubeconfig().getParent()).doesNotExist();
    assertThatThrownBy(() -> plane.kubectl("get", "pods")).hasMessageContaining("closed");
    assertThatThrownBy(plane::restart).hasMessageContaining("closed");
    assertThatThrownBy(log::entries).hasMessageContaining("closed");
  }

  /** A dead orphan counts as alive until init collects it, but has no command line. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && !commandLine(process).isEmpty();
  }

  private static String commandLine(ProcessHandle process) {
    return process.info().commandLine().orElse("");
  }
}
