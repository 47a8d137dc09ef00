package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class BinaryCacheTest {
  private static final String VERSION = "1.2.3";

  @TempDir Path folder;
  private final AtomicInteger installs = new AtomicInteger();

  @Test
  void concurrentThreadsInstallOnce() {
    List<CompletableFuture<Binaries>> results =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> get(this::install), work -> new Thread(work).start()))
            .toList();

    assertThat(results).allSatisfy(result -> assertThat(result.join().kubectl()).isExecutable());
    assertThat(installs).hasValue(1);
  }

  /** Stays in the middle of an install until its input ends. */
  static final class SlowInstall {
    public static void main(String[] args) {
      Installer slow =
          (version, prefix, progress) -> {
            writePrograms(prefix);
            System.out.println("installing");
            System.in.readAllBytes();
          };
      new BinaryCache(Path.of(args[0])).get(VERSION, () -> slow, message -> {});
    }

    private SlowInstall() {}
  }

  @Test
  void anotherJvmsInstallIsAwaitedAndUsed() throws IOException {
    try (ChildJvm other = new ChildJvm(SlowInstall.class, folder, folder.toString())) {
      assertThat(other.readLine()).isEqualTo("installing");

      Binaries binaries =
          new BinaryCache(folder).get(VERSION, () -> this::install, waiting -> other.endInput());

      assertThat(binaries.kubectl()).isExecutable();
      assertThat(installs).hasValue(0);
    }
  }

  @Test
  void theInstallOfAKilledJvmIsRedone() throws IOException {
    try (ChildJvm other = new ChildJvm(SlowInstall.class, folder, folder.toString())) {
      assertThat(other.readLine()).isEqualTo("installing");
      other.process.toHandle().destroyForcibly();

      assertThat(get(this::install).kubectl()).isExecutable();
      assertThat(installs).hasValue(1);
    }
  }

  @Test
  void aBinaryThatWentMissingIsInstalledAgain() throws IOException {
    Files.delete(get(this::install).kubectl());

    assertThat(get(this::install).kubectl()).isExecutable();
  }

  @Test
  void aFolderOfTheUsersIsNeverDeleted() throws IOException {
    Path theirs = Files.createFile(Files.createDirectory(folder.resolve(VERSION)).resolve("notes"));

    assertThatThrownBy(() -> get(this::install)).hasMessageContaining("not made by the test kit");
    assertThat(theirs).exists();
  }

  @Test
  void aNamedFolderMustHoldEveryBinary() throws IOException {
    writePrograms(folder);
    ControlPlane.Builder builder = ControlPlane.builder().binaries(folder.resolve("bin"));
    assertThat(builder.locateBinaries().kubectl()).isEqualTo(folder.resolve("bin/kubectl"));

    Files.delete(folder.resolve("bin/etcd"));

    assertThatThrownBy(builder::locateBinaries)
        .hasMessageEndingWith("lacks these executables: etcd");
  }

  private Binaries get(Installer installer) {
    return new BinaryCache(folder).get(VERSION, () -> installer, message -> {});
  }

  private void install(String version, Path prefix, Consumer<String> progress) throws IOException {
    progress.accept("Installing " + version);
    installs.incrementAndGet();
    writePrograms(prefix);
  }

  private static void writePrograms(Path prefix) throws IOException {
    Path bin = Files.createDirectory(Files.createDirectories(prefix).resolve("bin"));
    for (String name : Binaries.missingFrom(bin)) {
      Files.setPosixFilePermissions(
          Files.createFile(bin.resolve(name)), PosixFilePermissions.fromString("rwx------"));
    }
  }
}
