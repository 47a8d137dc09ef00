package io.kubedyn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldPathTest {
  private final KubeObject pod =
      KubeObject.fromJson(
          """
      {"apiVersion":"v1","kind":"Pod","metadata":{"labels":{"a.b/c":"x"}},
       "spec":{"ports":[{"port":53,"protocol":"TCP","name":"t"},{"port":53,"protocol":"UDP","name":"u"}]}}""");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      metadata.labels["a.b/c"]                | x
      .spec.ports[1].name                     | u
      spec.ports[port=53,protocol="UDP"].name | u
      spec.ports[name=t].port                 | 53
      spec.ports[2].name                      |
      kind.nothing                            |
      """)
  void findsValues(String path, String value) {
    assertThat(pod.string(path)).isEqualTo(Optional.ofNullable(value));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a..b",
        "a.",
        "a[",
        "a[-1]",
        "a[b]",
        "a[\"b]",
        "a[0]b",
        "a b",
        "a[*]",
        "a[\"\\x\"]"
      })
  void refusesMalformedPathsWithThePosition(String path) {
    assertThatThrownBy(() -> FieldPath.parse(path))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("at character");
  }

  @Property(seed = "1", tries = 300)
  void printsWhatParsesBack(@ForAll @Size(min = 3, max = 3) List<String> keys) {
    FieldPath path =
        FieldPath.of(keys.get(0))
            .element(2)
            .child(keys.get(1))
            .element(Map.of(keys.get(2), keys.get(0)));
    assertThat(FieldPath.parse(path.toString())).isEqualTo(path);
  }

  @Property(seed = "1", tries = 2000)
  void anyTextIsAPathOrARefusal(@ForAll("punctuation") String text) {
    try {
      FieldPath path = FieldPath.parse(text);
      assertThat(FieldPath.parse(path.toString())).isEqualTo(path);
    } catch (InvalidInputException e) {
      assertThat(e).hasMessageContaining("expected");
    }
  }

  @Provide
  Arbitrary<String> punctuation() {
    return Arbitraries.strings().withChars("ab0.[]\"=,\\").ofMaxLength(9);
  }
}
