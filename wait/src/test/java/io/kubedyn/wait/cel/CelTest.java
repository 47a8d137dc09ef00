package io.kubedyn.wait.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.readiness.Readiness;
import io.kubedyn.wait.readiness.State;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CelTest {
  private static final KubeObject WIDGET =
      KubeObject.of("example.com/v2", "Widget", "w")
          .with("spec.size", 3)
          .with(
              "status",
              Map.of(
                  "size", 3.0, "conditions", List.of(Map.of("type", "Ready", "status", "True"))));

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      status.size == spec.size && spec.size > 2.5;                           met
      status.conditions.exists(c, c.type == 'Ready' && c.status == 'True');  met
      metadata.name.upperAscii() == 'W' && status.?phase.orValue('') == '';  met
      has(status.phase);                                                     pending: not yet
      status.phase == 'Ready';                                               pending: it lacks
      data.key == 'x';                                                       pending: it lacks
      status.conditions[3].type == 'x';                                      pending: it lacks
      spec.size / 0 == 1;                                                    failed: cannot evaluate
      spec.size;                                                             failed: cannot evaluate
      """)
  void anExpressionIsACondition(String expression, String verdict) {
    assertThat(Cel.condition(expression).evaluate(Optional.of(WIDGET)).toString())
        .startsWith(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      status.phase == ;        line 1, column 16
      status.phase.nope();     line 1, column 18
      1 + 1;                   not bool
      status.x.matches('(');   line 1, column 17
      """)
  void aBadExpressionIsRefusedWithItsPosition(String expression, String message) {
    assertThatThrownBy(() -> Cel.condition(expression))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  /** Each would run out of time or memory. */
  static Stream<String> costly() {
    String text = "['" + "a".repeat(2000) + "']";
    String million = text + ".map(s, s.replace('a', '" + "a".repeat(500) + "'))";
    String shared = "[dyn(1)]" + ".map(x, dyn([x, x]))".repeat(40);
    return Stream.of(
        "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "true" + ")".repeat(9),
        "['0123456789']" + ".map(s, s + s + s + s)".repeat(20) + ".size() == 1",
        "[b'aaaaaaaa']" + ".map(x, x + x)".repeat(30) + ".size() == 1",
        text + ".map(s, s.replace('a', s).replace('a', s)).size() == 1",
        million + ".all(s, s.replace('', '" + "b".repeat(5000) + "') != '')",
        million + ".all(s, s.substring(900000).split('').join(s) != '')",
        million + ".all(s, s.contains(s.substring(500000) + 'b'))",
        million
            + ".map(s, s.substring(900000)).all(s, sets.intersects(s.split(''), s.upperAscii().split('')))",
        "'%.2000000000f'.format([1.0]) != ''",
        shared + " == " + shared,
        "[dyn(1)]" + ".map(x, dyn({1: x, 2: x}))".repeat(40) + " == []",
        "[dyn(1)]" + ".map(x, dyn(optional.of([x, x])))".repeat(40) + " == []");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("costly")
  @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void evaluationIsBoundedInTimeAndMemory(String expression) {
    assertThat(Cel.condition(expression).evaluate(Optional.of(WIDGET)).reason()).endsWith("steps");
  }

  @Test
  void aLargeObjectIsWithinTheBounds() {
    KubeObject large =
        WIDGET.with(
            "status.items",
            IntStream.range(0, 5000)
                .mapToObj(i -> Map.of("name", "item-" + i, "size", 3))
                .toList());

    assertThat(
            Cel.condition(
                    "status.items.filter(i, i.size == status.size).map(i, i.name).join(',').contains('item-4999')")
                .evaluate(Optional.of(large))
                .toString())
        .startsWith("met");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      status.conditions.exists(c, c.ok);  pending: it lacks
      size(status.conditions) > 0;        pending: it lacks
      status.conditions.ready;            pending: it lacks
      status.conditions == null;          met
      """)
  void aNullThatCannotBeUsedIsMissing(String expression, String verdict) {
    KubeObject object =
        KubeObject.fromJson(
            "{\"apiVersion\":\"a.io/v1\",\"kind\":\"A\",\"metadata\":{\"name\":\"a\"},\"status\":{\"conditions\":null}}");

    assertThat(Cel.condition(expression).evaluate(Optional.of(object)).toString())
        .startsWith(verdict);
  }

  @Test
  void aBadRegularExpressionIsRefusedWithItsLine() {
    assertThatThrownBy(() -> Cel.condition("true &&\n  a.matches('(')"))
        .hasMessageContaining("line 2, column 12");
  }

  @Test
  void fluxRulesGoByGroupThenKindInTheirOrder() {
    Readiness rules =
        Cel.healthChecks(
            Readiness.standard(),
            """
        spec:
          healthCheckExprs:
          - {apiVersion: example.com/v1, kind: Widget, inProgress: spec.size == 1, failed: spec.size <= 2, current: spec.size <= 3}
          - {apiVersion: example.com/v1, current: 'false'}
        """);

    assertThat(
            IntStream.of(1, 2, 3, 4)
                .mapToObj(size -> rules.assess(WIDGET.with("spec.size", size)).state()))
        .containsExactly(State.IN_PROGRESS, State.FAILED, State.CURRENT, State.IN_PROGRESS);
    assertThat(
            Stream.of(
                WIDGET.with("kind", "Gadget"),
                WIDGET.without("spec"),
                WIDGET.with("metadata.generation", 2).with("status.observedGeneration", 1)))
        .allMatch(object -> rules.assess(object).state() == State.IN_PROGRESS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      - {apiVersion: a.io/v1, current: 'a ==='};           healthCheckExprs[0].current
      - {apiVersion: a.io/v1};                             needs apiVersion and current
      - {apiVersion: a.io/v1, current: a, faild: b};       unknown key "faild"
      spec: {};                                            no healthCheckExprs
      """)
  void badRulesAreRefusedWhenLoaded(String yaml, String message) {
    assertThatThrownBy(() -> Cel.healthChecks(Readiness.standard(), yaml))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }
}
