package io.kubedyn.examples.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.TimeUnit;

/**
 * Turns the list of the classes that this run loaded into the launcher's class-data archive.
 * Another process writes it, since a JVM that cannot write its own archive fails the command.
 */
final class ClassArchive {
  private ClassArchive() {}

  /** Does nothing unless the launcher asked for a list. Only a typical run is worth an archive. */
  static void finish(boolean typical) {
    String list = System.getProperty("kubedyn.classList");
    if (list == null) {
      return;
    }
    String name = list.substring(0, list.lastIndexOf('.'));
    Path draft = Path.of(list + ".draft");
    try {
      try {
        if (typical && dump(list, draft)) {
          Files.move(draft, Path.of(name + ".jsa"), StandardCopyOption.ATOMIC_MOVE);
        } else if (typical) {
          // Or each later run would take the time to fail again.
          Files.writeString(Path.of(name + ".none"), "");
        }
      } finally {
        Files.deleteIfExists(draft);
        Files.deleteIfExists(Path.of(list));
      }
    } catch (IOException | InterruptedException e) {
      // The command's own work is done, and later runs are only slower.
    }
  }

  private static boolean dump(String list, Path archive) throws IOException, InterruptedException {
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + list,
                "-XX:SharedArchiveFile=" + archive,
                "-cp",
                System.getProperty("java.class.path"))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      return java.waitFor(1, TimeUnit.MINUTES) && java.exitValue() == 0;
    } finally {
      java.destroyForcibly();
    }
  }
}
