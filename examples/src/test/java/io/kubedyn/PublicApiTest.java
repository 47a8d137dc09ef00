package io.kubedyn;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each module's {@code api.txt} records its public API, so that a change to it shows in review. */
class PublicApiTest {
  private static final String UPDATE =
      "mvn -Dquick -pl examples -am test -Dtest=PublicApiTest -Dkubedyn.updateApi=true";

  /** A qualified name within a line. The name that starts the line keeps its package. */
  private static final Pattern USED_TYPE =
      Pattern.compile("(?<=[ (<])(?:[a-z]\\w*\\.)+([A-Z][\\w$]*)");

  private static final Pattern WELL_KNOWN_PACKAGE =
      Pattern.compile("(?<=[ (<])(?:java|io\\.kubedyn)\\.(?:[a-z]\\w*\\.)*");

  @ParameterizedTest
  @ValueSource(strings = {"core", "discovery", "wait", "apply", "release", "operator", "testkit"})
  void matchesTheRecord(String module) throws IOException {
    Path file = Path.of("..", module, "api.txt");
    List<String> actual =
        signatures(types().filter(type -> Codebase.moduleOf(type).equals(module)))
            .map(PublicApiTest::shorten)
            .toList();
    List<String> recorded = Files.readAllLines(file);
    if (Boolean.getBoolean("kubedyn.updateApi")) {
      Files.writeString(file, actual.stream().map(line -> line + "\n").collect(joining()));
      recorded = actual;
    }

    assertThat(actual)
        .withFailMessage(
            "The public API differs from %s/api.txt:%n%s%sIf that is meant, run: %s",
            module,
            linesOnlyIn(recorded, actual, "- "),
            linesOnlyIn(actual, recorded, "+ "),
            UPDATE)
        .isEqualTo(recorded);
  }

  @ParameterizedTest
  @ValueSource(strings = {"core", "discovery", "wait", "apply", "release", "operator", "testkit"})
  void whatIsInternalIsLeftOutOfTheJavadoc(String module) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main", "java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        // Javadoc cannot hide a constructor, and shows its annotation instead.
        assertThat(
                Files.readString(file)
                    .replaceAll("@hidden\\s+\\*/\\s+@Internal|@Internal\\s+public \\w+\\(", ""))
            .withFailMessage("%s has an @Internal without @hidden", file)
            .doesNotContain("@Internal");
      }
    }
  }

  @Test
  void mentionsNoInternalType() {
    Set<String> hidden =
        types().filter(type -> !ApiSurface.isExposed(type)).map(Class::getName).collect(toSet());

    assertThat(signatures(types()))
        .isNotEmpty()
        .filteredOn(
            line ->
                USED_TYPE.matcher(line).results().anyMatch(used -> hidden.contains(used.group())))
        .as("signatures that mention an internal type; hide them, or mark them @Internal")
        .isEmpty();
  }

  private static Stream<Class<?>> types() {
    return Codebase.CLASSES.stream()
        // These cannot be loaded without the optional libraries that they adapt.
        .filter(type -> !type.getName().matches(".*\\.Jackson\\dModels.*"))
        .sorted(Comparator.comparing(JavaClass::getName))
        .map(JavaClass::reflect);
  }

  private static Stream<String> signatures(Stream<Class<?>> types) {
    return types.filter(ApiSurface::isExposed).flatMap(type -> ApiSurface.of(type).stream());
  }

  private static String shorten(String signature) {
    return WELL_KNOWN_PACKAGE.matcher(signature).replaceAll("").replace('$', '.');
  }

  private static String linesOnlyIn(List<String> these, List<String> others, String mark) {
    return these.stream()
        .filter(line -> !others.contains(line))
        .map(line -> mark + line + "\n")
        .collect(joining());
  }
}
