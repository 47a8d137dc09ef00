package io.kubedyn.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages under docs/. */
final class Manual {
  static final Path ROOT = Path.of("..");
  private static final Pattern JAVA =
      Pattern.compile("^```java\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);

  private Manual() {}

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted()).toList();
    }
  }

  static List<String> javaIn(Path page) throws IOException {
    return JAVA.matcher(Files.readString(page)).results().map(block -> block.group(1)).toList();
  }

  /** From the record of the API, so that no example can use what is internal by name. */
  static String importsOf(String... modules) throws IOException {
    StringBuilder imports = new StringBuilder();
    for (String module : modules) {
      Pattern.compile("^([a-z.]+[A-Z]\\w*)[:<]", Pattern.MULTILINE)
          .matcher(Files.readString(ROOT.resolve(module).resolve("api.txt")))
          .results()
          .forEach(type -> imports.append("import ").append(type.group(1)).append(";\n"));
    }
    return imports.toString();
  }
}
