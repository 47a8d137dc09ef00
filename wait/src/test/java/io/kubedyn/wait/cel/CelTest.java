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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
      """)
  void aBadExpressionIsRefusedWithItsPosition(String expression, String message) {
    assertThatThrownBy(() -> Cel.condition(expression))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void evaluationIsBoundedInTimeAndMemory() {
    String loops = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "true" + ")".repeat(9);
    String doubling = "['0123456789']" + ".map(s, s + s + s + s)".repeat(20) + ".size() == 1";

    assertThat(List.of(loops, doubling))
        .allSatisfy(
            text ->
                assertThat(Cel.condition(text).evaluate(Optional.of(WIDGET)).reason())
                    .endsWith("steps"));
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
