package io.kubedyn.wait.readiness;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * What is known of single kinds: the user's files, and those in the jar, one for each API group.
 * Thread-safe.
 */
final class Catalogue {
  private final List<CatalogueEntry> own;

  /** By group. A file is read when its group is first asked for. */
  private final Map<String, List<CatalogueEntry>> shipped = new ConcurrentHashMap<>();

  Catalogue() {
    this(List.of());
  }

  private Catalogue(List<CatalogueEntry> own) {
    this.own = own;
  }

  /** The entries of a later file go first. */
  Catalogue with(Path file) {
    try (InputStream content = Files.newInputStream(file)) {
      return new Catalogue(
          Stream.concat(CatalogueReader.read(content, file.toString()).stream(), own.stream())
              .toList());
    } catch (IOException e) {
      throw new InvalidInputException("cannot read the catalogue " + file + ": " + e, e);
    }
  }

  Optional<CatalogueEntry> entryFor(GroupVersionKind gvk, boolean alsoShipped) {
    return Stream.concat(
            own.stream(),
            alsoShipped && StandardRules.isCustom(gvk)
                ? shipped.computeIfAbsent(gvk.group(), Catalogue::load).stream()
                : Stream.empty())
        .filter(entry -> entry.covers(gvk))
        .findFirst();
  }

  private static List<CatalogueEntry> load(String group) {
    if (!group.matches("[a-z0-9.-]+")) {
      return List.of();
    }
    try (InputStream content =
        Catalogue.class.getResourceAsStream("catalogue/" + group + ".yaml")) {
      return content == null ? List.of() : CatalogueReader.read(content, group);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
