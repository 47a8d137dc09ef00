package io.kubedyn.examples.cli;

import io.kubedyn.wait.readiness.Readiness;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The user's own entries for the catalogue of kinds. */
final class CatalogueOptions {
  @Option(
      names = "--catalogue",
      paramLabel = "FILE",
      description = "Your own entries for the catalogue of kinds, which says what is ready.")
  List<Path> files = new ArrayList<>();

  Readiness addTo(Readiness base) {
    Readiness readiness = base;
    for (Path file : files) {
      readiness = readiness.withCatalogue(file);
    }
    return readiness;
  }
}
