package io.kubedyn.testkit;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Installed binaries, a folder a version, shared by any number of threads and JVMs. */
final class BinaryCache {
  /** Written last: a folder without it is the remains of an install that was cut short. */
  private static final String COMPLETE = ".complete";

  /** A file lock belongs to the whole JVM, so its threads must take turns before asking for one. */
  private static final ReentrantLock TURN = new ReentrantLock();

  private final Path folder;

  BinaryCache(Path folder) {
    this.folder = folder.toAbsolutePath();
  }

  Binaries get(String version, Supplier<Installer> installer, Consumer<String> progress) {
    Path prefix = folder.resolve(version);
    if (!isComplete(prefix)) {
      try {
        TURN.lockInterruptibly();
      } catch (InterruptedException e) {
        throw ControlPlaneException.interrupted("another install", e);
      }
      try {
        installOnce(version, prefix, installer.get(), progress);
      } catch (IOException | ControlPlaneException e) {
        throw new ControlPlaneException(
            "Cannot install Kubernetes "
                + version
                + " into "
                + prefix
                + " (put micromamba, mamba or conda on PATH, or set kubedyn.testkit.binaries to a folder that holds"
                + " etcd, kube-apiserver, kube-controller-manager and kubectl)",
            e);
      } finally {
        TURN.unlock();
      }
    }
    return Binaries.in(prefix.resolve("bin"));
  }

  private void installOnce(
      String version, Path prefix, Installer installer, Consumer<String> progress)
      throws IOException {
    Path lockFile = Files.createDirectories(folder).resolve(version + ".lock");
    try (FileChannel lock =
        FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      if (lock.tryLock() == null) {
        progress.accept("Waiting for another process to install Kubernetes " + version);
        lock.lock();
      }
      if (isComplete(prefix)) {
        return;
      }
      if (Files.exists(prefix) && !Files.exists(claim(version))) {
        throw new IOException("that folder exists and was not made by the test kit");
      }
      Files.writeString(claim(version), "");
      Disk.delete(prefix);
      installer.install(version, prefix, progress);
      Binaries.in(prefix.resolve("bin"));
      Files.createFile(prefix.resolve(COMPLETE));
    }
  }

  /**
   * Marks the version's folder as ours to delete. It lies outside: conda wants no prefix to exist.
   */
  private Path claim(String version) {
    return folder.resolve(version + ".claimed");
  }

  private static boolean isComplete(Path prefix) {
    return Files.exists(prefix.resolve(COMPLETE))
        && Binaries.missingFrom(prefix.resolve("bin")).isEmpty();
  }
}
