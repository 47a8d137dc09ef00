package io.kubedyn.core.manifest;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the manifests in a folder. */
final class Folders {
  private static final Pattern MANIFEST =
      Pattern.compile("\\.(ya?ml|json)$", Pattern.CASE_INSENSITIVE);

  /** Real paths, so that links lead to nothing twice and a loop of them ends. */
  private final Set<Path> seen = new HashSet<>();

  private final List<Path> files = new ArrayList<>();

  private Folders() {}

  static List<Path> manifestsIn(Path folder) {
    Folders walk = new Folders();
    walk.visit(folder);
    if (walk.files.isEmpty()) {
      throw noManifests(folder.toString());
    }
    return walk.files;
  }

  static boolean isManifest(String name) {
    return MANIFEST.matcher(name).find();
  }

  /** Covers {@code .git}, editors' files, and the {@code ..data} copy in a ConfigMap volume. */
  static boolean isHidden(String name) {
    return name.startsWith(".");
  }

  static ManifestException noManifests(String folder) {
    return new ManifestException(folder, "the folder has no .yaml, .yml or .json files", null);
  }

  private void visit(Path path) {
    try {
      if (Files.isDirectory(path)) {
        if (seen.add(path.toRealPath())) {
          visibleEntries(path).forEach(this::visit);
        }
      } else if (isManifest(nameOf(path)) && seen.add(path.toRealPath())) {
        if (!Files.isRegularFile(path)) {
          // Opening a pipe that nobody writes to would block for ever.
          throw new ManifestException(path.toString(), "not a regular file", null);
        }
        files.add(path);
      }
    } catch (IOException e) {
      throw ManifestException.unreadable(path.toString(), e);
    }
  }

  private static List<Path> visibleEntries(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> listing =
        Files.newDirectoryStream(folder, entry -> !isHidden(nameOf(entry)))) {
      listing.forEach(entries::add);
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
    entries.sort(Comparator.comparing(Folders::nameOf));
    return entries;
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}
