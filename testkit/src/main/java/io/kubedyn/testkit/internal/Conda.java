package io.kubedyn.testkit.internal;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A program that installs conda packages: micromamba, mamba or conda. */
public record Conda(Path program) {
  /** The first of the three that is on the environment's {@code PATH}. */
  public static Optional<Conda> find(Map<String, String> environment) {
    String[] folders = environment.getOrDefault("PATH", "").split(File.pathSeparator);
    return Stream.of("micromamba", "mamba", "conda")
        .flatMap(
            name ->
                Arrays.stream(folders)
                    .filter(folder -> !folder.isEmpty())
                    .map(folder -> Path.of(folder, name).toAbsolutePath()))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .map(Conda::new);
  }

  /** The command that installs conda-forge's builds, whatever channels the user has configured. */
  public List<String> create(Path prefix, String... packages) {
    return Stream.concat(
            Stream.of(
                program.toString(),
                "create",
                "--yes",
                "--quiet",
                "--prefix",
                prefix.toString(),
                "--override-channels",
                "--channel",
                "conda-forge"),
            Stream.of(packages))
        .toList();
  }
}
