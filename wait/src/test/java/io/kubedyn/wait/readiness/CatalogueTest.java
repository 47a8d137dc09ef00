package io.kubedyn.wait.readiness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CatalogueTest {
  private static final Path SHIPPED =
      Path.of("src/main/resources/io/kubedyn/wait/readiness/catalogue");

  @TempDir Path folder;

  static List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(SHIPPED)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void eachFileJudgesItsSamples(String file) {
    assertThat(Manifests.read(Path.of("src/test/resources/catalogue", file)))
        .isNotEmpty()
        .allSatisfy(
            sample -> {
              Assessment assessment = Readiness.standard().assess(sample);
              assertThat(assessment.state())
                  .as(assessment.reason())
                  .hasToString(sample.annotations().get("expected"));
              assertThat("catalogue " + file).isEqualTo(assessment.rule() + ".yaml");
            });
  }

  @Test
  void aRuleGoesBeforeAUsersFileAndThatBeforeOurs() throws IOException {
    KubeObject workflow = Samples.object("Workflow.argoproj.io", "status: {phase: Running}");
    Readiness own =
        Readiness.standard()
            .withCatalogue(
                file(
                    "{group: argoproj.io, entries: [{kinds: [Workflow], checks: [{ready: {status.phase: run*}}]}]}"));

    assertThat(own.assess(workflow).state()).isEqualTo(State.CURRENT);
    assertThat(own.assess(workflow).rule()).endsWith("own.yaml");
    assertThat(
            own.with("Workflow.argoproj.io", object -> Assessment.failed("no"))
                .assess(workflow)
                .rule())
        .isEqualTo("own rule");
    assertThat(Readiness.kstatus().assess(workflow).rule()).isEqualTo("kstatus");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      []                                                                         | must be a mapping
      {entries: []}                                                              | needs a group
      {group: a, entries: [{kinds: [A], checks: [{redy: {a: b}}]}]}              | unknown key "redy"
      {group: a, entries: [{kinds: [A], checks: [{ready: {}}]}]}                 | must map the paths
      {group: a, entries: [{kinds: [A], checks: [{ready: {a: {above: b}}}]}]}    | unknown key "above"
      {group: a/v1, entries: []}                                                 | without a version
      {group: a, entries: [{kinds: A, checks: [{ready: {a: b}}]}]}               | kinds must be a list
      """)
  void aMalformedFileIsRefused(String yaml, String error) {
    assertThatThrownBy(() -> Readiness.standard().withCatalogue(file(yaml)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("own.yaml:", error);
  }

  private Path file(String yaml) throws IOException {
    return Files.writeString(folder.resolve("own.yaml"), "---\n" + yaml);
  }
}
