package io.kubedyn.core.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WritingTest {
  private static final KubeObject SAMPLE = KubeObject.of("v1", "Sample", "sample");

  @Test
  void keysAreSortedAndTextOfSeveralLinesIsABlock() {
    KubeObject object =
        SAMPLE
            .with("spec.script", "one\n\n  two\n")
            .with(
                "spec.items", List.of(Map.of("on", "0644"), List.of(1, "1:30"), Map.of(), " a\nb"))
            .with("spec.windows", "a\r\nb");

    assertThat(Manifests.toYaml(List.of(object)))
        .isEqualTo(
            """
        apiVersion: v1
        kind: Sample
        metadata:
          name: sample
        spec:
          items:
          - "on": "0644"
          - - 1
            - "1:30"
          - {}
          - |2-
             a
            b
          script: |
            one

              two
          windows: "a\\r\\nb"
        """);
  }

  @Test
  void longLinesAreNotFoldedAndLongKeysReadBack() {
    String words = "word ".repeat(500).strip();
    KubeObject object = SAMPLE.with("spec", Map.of("text", words, words, List.of("a")));

    assertThat(Manifests.toYaml(List.of(object))).contains("text: " + words + "\n");
    assertThat(Manifests.parse(Manifests.toYaml(List.of(object)))).containsExactly(object);
  }

  @Test
  void markersGoOnlyBetweenObjects() {
    assertThat(Manifests.toYaml(List.of(SAMPLE, SAMPLE)))
        .isEqualTo(Samples.HEAD + "---\n" + Samples.HEAD);
    assertThat(Manifests.toYaml(List.of())).isEmpty();
  }
}
