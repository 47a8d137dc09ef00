package io.kubedyn.apply.internal.fields;

import static io.kubedyn.Fixtures.managed;
import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.FieldPath;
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
            List.of(FieldPath.parse("spec.m.r")),
            "us");

    assertThat(result.string("spec.m.r")).isEqualTo(Optional.ofNullable(sent));
    assertThat(result.resourceVersion()).isEqualTo(Optional.ofNullable(sent).map(value -> "7"));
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

    assertThat(IgnoredFields.leave(desired, live, List.of(FieldPath.parse("l[name=a].v")), "us"))
        .isEqualTo(desired);
  }
}
