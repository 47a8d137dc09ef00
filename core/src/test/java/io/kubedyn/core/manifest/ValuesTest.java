package io.kubedyn.core.manifest;

import static io.kubedyn.core.manifest.Samples.HEAD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
  private static String json(String yaml) {
    return Manifests.parse(HEAD + "value:" + yaml).get(0).get("value").orElseThrow().toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      [0644, 0o644, 089, 0x1F, 1_000, -0]          | [420,420,89,31,1000,0]
      [1.0, 1e3, 1.5, 1e21, 2e23, 1e-7]            | [1,1000,1.5,1e+21,2e+23,1e-7]
      [9007199254740993, 18446744073709551615]     | [9007199254740993,18446744073709552000]
      [y, n, On, NO, "yes", ~]                     | [true,false,true,false,"yes",null]
      [12:30:45, 2024-01-15, =, 1e400]             | ["12:30:45","2024-01-15","=","1e400"]
      [!!str 1, !!float 2, !!binary aGk=, !x 3]    | ["1",2,"hi","3"]
      {on: a, 0644: b, 1.50: c, 1e6: d}            | {"true":"a","420":"b","1.5":"c","1e+06":"d"}
      {a: 1, a: 2}                                 | {"a":2}
      [&a {b: 1}, {b: 2, <<: *a}, {<<: *a, b: 2}]  | [{"b":1},{"b":1},{"b":2}]
      {<<: [{a: 1}, {a: 2, b: 2}]}                 | {"a":1,"b":2}
      [fd00::, "a\\/b", "it\\'s", "\\ud83d\\ude80"] | ["fd00::","a/b","it's","🚀"]
      ["{{ a }}", '{{ b }}']                       | ["{{ a }}","{{ b }}"]
      Pod {{ $labels.pod }} is down                | "Pod {{ $labels.pod }} is down"
      """)
  void aValueMeansWhatItMeansToKubectl(String yaml, String expected) {
    assertThat(json(" " + yaml)).isEqualTo(expected);
  }

  @Test
  void tabsSeparateAndStayInContent() {
    assertThat(json("\ta\tb\t# note\n\t\n")).isEqualTo("\"a\\tb\"");
    assertThat(json(" [\n\t1,\n\t2\n]")).isEqualTo("[1,2]");
  }

  @Test
  void aBlockOnAnUnendedLastLineEndsInALineBreak() {
    assertThat(json(" |\n  {{ a }}")).isEqualTo("\"{{ a }}\\n\"");
  }

  @Test
  void anEmojiSurvivesAtEveryOffset() {
    for (String lead : List.of("", "a")) {
      String text = lead + "🚀".repeat(5000);
      assertThat(Samples.read((HEAD + "value: " + text).getBytes(UTF_8)).get(0).string("value"))
          .contains(text);
    }
  }

  @Test
  void aScalarOfManyMegabytesIsRead() {
    String text = "x".repeat(7 << 20);
    assertThat(Manifests.parse(HEAD + "value: " + text).get(0).string("value").filter(text::equals))
        .isPresent();
  }

  @Test
  void jsonNumbersAreNormalizedAsYamlOnesAre() {
    KubeObject object =
        Manifests.parse("{\"apiVersion\":\"v1\",\"kind\":\"A\",\"n\":[1.0,1E2,9007199254740993]}")
            .get(0);
    assertThat(object.toJson()).contains("[1,100,9007199254740993]");
  }
}
