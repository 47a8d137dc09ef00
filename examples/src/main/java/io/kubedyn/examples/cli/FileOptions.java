package io.kubedyn.examples.cli;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The option that names manifests. */
final class FileOptions {
  private static final Path STDIN = Path.of("-");

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      required = true,
      converter = NonEmptyPath.class,
      description =
          "A file, a folder (read recursively), or - for standard input. Can be repeated.")
  List<Path> paths = new ArrayList<>();

  List<KubeObject> read(Terminal terminal) {
    List<KubeObject> objects = new ArrayList<>();
    for (Path path : paths) {
      objects.addAll(
          path.equals(STDIN) ? Manifests.read(terminal.in(), "stdin") : Manifests.read(path));
    }
    return objects;
  }

  boolean readsStdin() {
    return paths.contains(STDIN);
  }

  /**
   * For verbs that act: an empty input most often means that the program before the pipe failed.
   */
  List<KubeObject> readAtLeastOne(Terminal terminal) {
    List<KubeObject> objects = read(terminal);
    if (objects.isEmpty()) {
      throw new InvalidInputException(
          "no objects in "
              + paths.stream()
                  .map(path -> path.equals(STDIN) ? "stdin" : path.toString())
                  .collect(joining(", ")));
    }
    return objects;
  }

  /**
   * To Java the empty path is the working folder, which an unset shell variable must not select.
   */
  static final class NonEmptyPath implements ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
      if (text.isEmpty()) {
        throw new TypeConversionException("the path is empty");
      }
      return Path.of(text);
    }
  }
}
