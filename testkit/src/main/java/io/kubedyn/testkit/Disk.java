package io.kubedyn.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;

/** File operations that fail unchecked and name the file. */
final class Disk {
  private static final int TAIL_BYTES = 16 * 1024;

  private Disk() {}

  /** Makes a temporary folder that only its owner can enter. */
  static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("kubedyn-testkit-").toAbsolutePath();
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot make a temporary folder", e);
    }
  }

  static Path writePrivate(Path file, String text) {
    try {
      Files.writeString(file, text);
      return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot write " + file, e);
    }
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot read " + file, e);
    }
  }

  /** The end of a log, which is where a program says why it gave up. */
  static String tail(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, Files.size(file) - TAIL_BYTES));
      return new String(in.readNBytes(TAIL_BYTES), UTF_8).strip();
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot read " + file, e);
    }
  }

  /** Deletes a file or a whole folder, if it exists. Links are not followed. */
  static void delete(Path root) {
    if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot delete " + root, e);
    }
  }
}
