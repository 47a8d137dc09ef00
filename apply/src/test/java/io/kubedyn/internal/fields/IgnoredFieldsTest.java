package io.kubedyn.internal.fields;

import static io.kubedyn.Fixtures.managed;
import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IgnoredFieldsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ours alone is sent as it is | spec: {m: {r: 5}} | {"f:m": {"f:r": {}}} | {"f:x": {}}          | 5
      shared is left out          | spec: {m: {r: 5}} | {"f:m": {"f:r": {}}} | {"f:m": {"f:r": {}}} |
      theirs is left out          | spec: {m: {r: 5}} | {"f:x": {}}          | {"f:m": {"f:r": {}}} |
      absent stays absent         | spec: {x: 1}      | {"f:x": {}}          | {"f:x": {}}          |
      inside a whole value        | spec: {m: {r: 5}} | {"f:x": {}}          | {"f:m": {}}          | 5
      """)
  void neitherChangesNorResetsTheField(
      String name, String held, String ours, String theirs, String sent) {
    KubeObject live =
        managed(
                managed(object("v1", "Pod", held), "us", "Apply", "{'f:spec': " + ours + "}"),
                "them",
                "Update",
                "{'f:spec': " + theirs + "}")
            .with("metadata.resourceVersion", "7");

    KubeObject result =
        IgnoredFields.leave(
            object("v1", "Pod", "spec: {m: {r: 1}}"),
            live,
            List.of(FieldPattern.parse("spec.m.r")),
            "us");

    assertThat(result.string("spec.m.r")).isEqualTo(Optional.ofNullable(sent));
    assertThat(result.resourceVersion()).isEqualTo(Optional.ofNullable(sent).map(value -> "7"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      l[*].v      | [{name: a, v: 5}, {name: b, v: 6}] | [{name: c, v: 1}, {name: b, v: 1}, {name: a}] | [{name: c, v: 1}, {name: b, v: 6}, {name: a, v: 5}]
      l[*].v      | [{name: a}]                        | [{name: a, v: 1}]                | [{name: a}]
      l[*].v      | [{k: a, v: 5}, {k: b, v: 6}]       | [{k: b, v: 1}]                   | [{k: b, v: 6}]
      l[*].v      | [{k: a, v: 5}]                     | [{k: b, v: 1}]                   | [{k: b, v: 5}]
      l[*].v      | {a: {v: 5}}                        | {a: {v: 1}, b: {v: 1}}           | {a: {v: 5}, b: {v: 1}}
      l[*].m[*].v | [{name: a, m: [{id: 1, v: 5}]}]    | [{name: a, m: [{id: 2}, {id: 1}]}] | [{name: a, m: [{id: 2}, {id: 1, v: 5}]}]
      l[*]        | [a, b]                             | [c]                              | [a, b]
      l["[*]"]    | {"[*]": 5, a: 5}                   | {"[*]": 1, a: 1}                 | {"[*]": 5, a: 1}
      """)
  void matchesTheElementsOfAValueThatIsOwnedWhole(
      String path, String held, String asked, String sent) {
    KubeObject live = managed(object("v1", "Pod", "l: " + held), "us", "Apply", "{'f:l': {}}");

    KubeObject result =
        IgnoredFields.leave(
            object("v1", "Pod", "l: " + asked), live, List.of(FieldPattern.parse(path)), "us");

    assertThat(result.get("l")).isEqualTo(object("v1", "Pod", "l: " + sent).get("l"));
  }

  @ParameterizedTest
  @CsvSource({
    "metadata.name, not a field that an apply can change",
    "[*].a, not a field that an apply can change",
    "metadata.annotations.example.com/key, a key with dots",
    "stringData.tls.key, a key with dots",
    "l.v, write [*]",
    "l[*].v.w, has no fields",
    "type[*].v, is not a list",
    "data[0], is not a list",
    "l[*]v, expected"
  })
  void refusesAPathThatCanNeverTakeEffect(String path, String cause) {
    KubeObject secret = object("v1", "Secret", "type: Opaque, data: {a: eA==}, l: [{v: 1}]");

    assertThatThrownBy(() -> FieldPattern.parse(path).check(secret))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void doesNotBringBackAListElementThatWasDropped() {
    KubeObject live =
        managed(
            object("v1", "Pod", "l: [{name: a, v: 5}]"),
            "us",
            "Apply",
            "{'f:l': {'k:{\"name\":\"a\"}': {'f:v': {}}}}");
    KubeObject desired = object("v1", "Pod", "l: [{name: b, v: 1}]");

    assertThat(IgnoredFields.leave(desired, live, List.of(FieldPattern.parse("l[name=a].v")), "us"))
        .isEqualTo(desired);
  }
}
