package io.kubedyn.internal.normalize;

import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SemanticEqualityTest {
  @ParameterizedTest(name = "{0}: {1} and {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Pod       | spec: {overhead: {cpu: 1000m}}   | spec: {overhead: {cpu: 1}}          | true
      Pod       | spec: {overhead: {memory: 1Gi}}  | spec: {overhead: {memory: 1024Mi}}  | true
      Pod       | spec: {overhead: {memory: 1Gi}}  | spec: {overhead: {memory: 1G}}      | false
      Pod       | spec: {a: 1, b: [], c: {d: {}}} | spec: {a: 1, e: null}            | true
      Pod       | spec: {a: 1, nodeSelector: {}} | spec: {a: 1}                      | true
      Pod       | spec: {a: 1, podSelector: {}}  | spec: {a: 1}                      | false
      Pod       | spec: {a: 1, emptyDir: {}}     | spec: {a: 1}                      | false
      Pod       | spec: {a: [1, 2]}              | spec: {a: [2, 1]}                 | false
      Pod       | spec: {limits: {cpu: 1000m}}   | spec: {limits: {cpu: 1}}          | false
      ConfigMap | data: {max: 1000m}             | data: {max: "1"}                  | false
      Secret    | stringData: {k: a}             | data: {k: YQ==}                   | true
      Secret    | stringData: {k: b}             | data: {k: YQ==}                   | false
      """)
  void comparesByMeaning(String kind, String a, String b, boolean expected) {
    assertThat(SemanticEquality.equal(object("v1", kind, a), object("v1", kind, b)))
        .isEqualTo(expected);
  }
}
