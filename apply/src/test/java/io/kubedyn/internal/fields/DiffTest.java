package io.kubedyn.internal.fields;

import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.PatchFailedException;
import com.google.gson.JsonElement;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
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
      Secret | stringData: {k: a}   | stringData: {k: b}         | [stringData.k: "*** (before)" -> "*** (after)"]
      Secret | type: a              | type: a, stringData: k=b   | [stringData: (none) -> "***"]
      Secret | type: a | type: a, metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: b}} | []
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
  void aHugeChangeTakesFewStepsAndStillGivesACorrectDiff() throws PatchFailedException {
    List<String> was = IntStream.range(0, 32_000).mapToObj(i -> "line " + i).toList();
    List<String> is =
        IntStream.range(0, 32_000)
            .mapToObj(i -> (i % 2 == 1 && i > 10 && i < 31_990 ? "new " : "line ") + i)
            .toList();
    AtomicInteger steps = new AtomicInteger();

    List<String> diff = LineDiff.unified("a", was, is, steps::incrementAndGet);

    assertThat(steps).hasValueLessThan(2100);
    assertThat(UnifiedDiffUtils.parseUnifiedDiff(diff).applyTo(was)).isEqualTo(is);
    assertThat(diff).doesNotContain(" line 0", "-line 0", "-line 31999");
  }

  @Test
  void stopsAtItsDeadline() {
    KubeObject was = object("v1", "ConfigMap", "data: {k: one}");

    assertThatThrownBy(
            () ->
                new Diff(was.ref(), was, was.with("data.k", "two"))
                    .unified(Deadline.after(Duration.ZERO)))
        .isInstanceOf(DeadlineException.class);
  }

  @Test
  void writesAUnifiedDiff() {
    KubeObject was = object("v1", "ConfigMap", "data: {k: one}");

    assertThat(new Diff(was.ref(), was, was).unified(Deadline.never())).isEmpty();
    assertThat(new Diff(was.ref(), was, was.with("data.k", "two")).unified(Deadline.never()))
        .startsWith("--- live/ConfigMap/a\n+++ applied/ConfigMap/a\n@@ ")
        .contains("\n-  k: one\n+  k: two\n");
    assertThat(new Diff(was.ref(), null, was).unified(Deadline.never()))
        .contains("@@ -0,0 +1,6 @@\n+apiVersion: v1");
  }

  @Test
  void aNameAddsNoLineToTheHeaders() {
    KubeObject role = KubeObject.of("rbac.authorization.k8s.io/v1", "Role", "a\n+b\r+c");
    String file = "Role.rbac.authorization.k8s.io/a\\n+b\\u000d+c";

    for (Diff diff :
        List.of(
            new Diff(role.ref(), null, role),
            new Diff(role.ref(), role, role.withLabel("a", "b")))) {
      assertThat(diff.unified(Deadline.never()))
          .startsWith("--- live/" + file + "\n+++ applied/" + file + "\n@@");
    }
  }
}
