package io.kubedyn.release.internal.render;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.kubedyn.internal.store.Gzip;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.Set;

/**
 * Copies a chart that Helm has read without an error, and adds one file. A folder stays a folder,
 * since {@code helm package} would merge two versions of one subchart.
 */
final class ChartCopy {
  private static final String IGNORE_FILE = ".helmignore";
  private static final int TAR_BLOCK = 512;

  private ChartCopy() {}

  /**
   * @param chart a folder or an archive
   * @param name the file's path in the chart, of at most 90 characters
   * @param text the file's content, in ASCII
   */
  static void write(Path chart, Path copy, String name, String text) throws IOException {
    if (Files.isDirectory(chart)) {
      copyFolder(chart, copy);
      Path added = copy.resolve(name);
      Files.createDirectories(added.getParent());
      Files.writeString(added, text);
    } else {
      // Two gzip streams read as one, and Helm ignores the name of each entry's top folder.
      try (OutputStream out = Files.newOutputStream(copy)) {
        out.write(Gzip.pack(tarEntry("chart/" + name, text)));
        Files.copy(chart, out);
      }
    }
  }

  /** Helm has read the chart, so it ignores whatever loops, or cannot be read here. */
  private static void copyFolder(Path chart, Path copy) throws IOException {
    Path rules = chart.resolve(IGNORE_FILE);
    HelmIgnore ignore =
        new HelmIgnore(Files.isRegularFile(rules) ? Files.readString(rules, ISO_8859_1) : "");
    Files.walkFileTree(
        chart,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes unused)
              throws IOException {
            if ((!folder.equals(chart) && ignore.ignores(nameOf(folder), true))
                || Files.isSameFile(folder, copy.getParent())) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            Files.createDirectories(copy.resolve(nameOf(folder)));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            String name = nameOf(file);
            if (attributes.isRegularFile()
                && Files.isReadable(file)
                && (name.equals(IGNORE_FILE) || !ignore.ignores(name, false))) {
              Files.copy(file, copy.resolve(name));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure)
              throws IOException {
            if (Files.isReadable(file) && !(failure instanceof FileSystemLoopException)) {
              throw failure;
            }
            return FileVisitResult.CONTINUE;
          }

          private String nameOf(Path file) {
            return chart.relativize(file).toString().replace(File.separatorChar, '/');
          }
        });
  }

  /** Written here, since users may exclude the official client's tar library. */
  private static String tarEntry(String name, String text) {
    // The mode, user, group, size and time. The checksum counts its own field as spaces.
    String fields =
        padded(name, 100)
            + String.format(
                Locale.ROOT, "%07o\0%07o\0%07o\0%011o\0%011o\0", 0600, 0, 0, text.length(), 0);
    int checksum = (fields + " ".repeat(8)).chars().sum();
    return padded(fields + String.format(Locale.ROOT, "%07o\0", checksum), TAR_BLOCK)
        + padded(text, TAR_BLOCK);
  }

  private static String padded(String text, int block) {
    return text + "\0".repeat(Math.floorMod(-text.length(), block));
  }
}
