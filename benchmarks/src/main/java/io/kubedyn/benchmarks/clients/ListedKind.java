package io.kubedyn.benchmarks.clients;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A kind to sweep. Clients without discovery of their own are handed these in a file. */
public record ListedKind(String group, String version, String plural) {
  public static void write(List<ListedKind> kinds, Path file) throws IOException {
    Files.write(
        file, kinds.stream().map(k -> String.join("/", k.group, k.version, k.plural)).toList());
  }

  public static List<ListedKind> read(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> line.split("/", -1))
        .map(parts -> new ListedKind(parts[0], parts[1], parts[2]))
        .toList();
  }
}
