package io.kubedyn.apply.internal.fields;

import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import io.kubedyn.core.KubeObject;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
  @ParameterizedTest(name = "{1} to {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Pod    | a: 1                 | a: 1                       | []
      Pod    | a: 1                 | a: 2, b: 3                 | [a: 1 -> 2, b: (none) -> 3]
      Pod    | l: [1, 2]            | l: [1, 3]                  | [l[1]: 2 -> 3]
      Pod    | l: [1]               | l: [1, 2]                  | [l: [1] -> [1,2]]
      Pod    | l: [{name: a, v: 1}] | l: [{name: a, v: 2}]       | [l[name=a].v: 1 -> 2]
      Pod    | l: [{name: a}, {name: b}] | l: [{name: b}, {name: a}] | [l[0].name: "a" -> "b", l[1].name: "b" -> "a"]
      Pod    | metadata: {uid: a}   | metadata: {uid: b}         | []
      Secret | data: {k: YQ==}      | data: {k: Yg==}            | [data.k: "*** (before)" -> "*** (after)"]
      Secret | data: {k: YQ==}      | data: {k: YQ==, l: Yg==}   | [data.l: (none) -> "***"]
      """)
  void namesTheFieldsThatDiffer(String kind, String before, String after, String expected) {
    KubeObject was = object("v1", kind, before);

    assertThat(
            new Diff(was.ref(), was, object("v1", kind, after))
                .fields().stream()
                    .map(
                        field ->
                            field.path()
                                + ": "
                                + shown(field.before())
                                + " -> "
                                + shown(field.after()))
                    .toList())
        .hasToString(expected);
  }

  private static String shown(JsonElement value) {
    return Objects.toString(value, "(none)");
  }

  @Test
  void writesAUnifiedDiff() {
    KubeObject was = object("v1", "ConfigMap", "data: {k: one}");

    assertThat(new Diff(was.ref(), was, was).unified()).isEmpty();
    assertThat(new Diff(was.ref(), was, was.with("data.k", "two")).unified())
        .startsWith("--- live/ConfigMap/a\n+++ applied/ConfigMap/a\n@@ ")
        .contains("\n-  k: one\n+  k: two\n");
    assertThat(new Diff(was.ref(), null, was).unified())
        .contains("@@ -0,0 +1,6 @@\n+apiVersion: v1");
  }
}
