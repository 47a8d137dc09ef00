package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonPathConditionTest {
  private static final Optional<KubeObject> WIDGET = Optional.of(JsonPathCases.WIDGET);

  @ParameterizedTest
  @MethodSource("io.kubedyn.wait.JsonPathCases#all")
  void judgesEachForm(JsonPathCases.Case row) {
    assertThat(JsonPathCases.outcome(row.expression(), JsonPathCases.WIDGET))
        .as("%s", row)
        .isEqualTo(row.outcome());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {.status.phase}=Done | pending: .status.phase is "Running", want "Done"
          status.replicas      | met: status.replicas is "3"
          status.ip=1          | pending: status.ip is not set, want "1"
          status.ports[*]=80   | failed: status.ports[*] matches 3 values, but must match one
          status.ports=80      | failed: status.ports is a list, which cannot be compared with a value
          status.phase[0]      | failed: status.phase[0] takes a string for a list
          """)
  void saysWhatItSaw(String expression, String verdict) {
    assertThat(JsonPathCondition.parse(expression).evaluate(WIDGET)).hasToString(verdict);
  }

  @Test
  void anAbsentObjectIsPending() {
    assertThat(JsonPathCondition.parse("data.key=abc").evaluate(Optional.empty()))
        .isEqualTo(Verdict.pending("does not exist"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "'quoted'", "=x"})
  void aSeparateValueIsTakenAsItIs(String value) {
    Condition condition = JsonPathCondition.of("{.status.phase}", value);
    assertThat(condition.evaluate(WIDGET.map(w -> w.with("status.phase", value))).isMet()).isTrue();
    assertThat(condition.evaluate(WIDGET).isPending()).isTrue();
  }

  @Test
  void aSeparatePathTakesNoValue() {
    assertThatThrownBy(() -> JsonPathCondition.of("a=b", "c"))
        .hasMessage("Invalid JSONPath at position 2, after `a`: expected the end of the path");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "data.key",
        "data",
        "data.key=c2Vlbg==",
        "data.key=d2FudA==",
        "data.x=d2FudA==",
        "data=d2FudA=="
      })
  void showsNoValueOfASecret(String expression) {
    KubeObject secret = KubeObject.of("v1", "Secret", "db").with("data.key", "c2Vlbg==");
    Condition condition = JsonPathCondition.parse(expression);
    assertThat(condition + " " + condition.evaluate(Optional.of(secret)))
        .doesNotContain("c2Vlbg", "d2FudA");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          =hunter2                 | 1  | a field name
          {.data.key=hunter2       | 11 | }
          {.data["key}=hunter2     | 8  | the quote that opens here to close
          a[::0]=hunter2           | 5  | a step above zero
          a[99999999999]=hunter2   | 3  | a smaller number
          a[?(@.b=1)]=hunter2      | 8  | ==, !=, <, <=, >, >= or )
          a[?(@.b==Ready)]=hunter2 | 10 | @, a quoted string, a number, true or false
          """)
  void aFaultIsPlacedWithoutShowingTheValue(String expression, int position, String expected) {
    assertThatThrownBy(() -> JsonPathCondition.parse(expression))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageMatching("Invalid JSONPath at position " + position + "[,:].*")
        .hasMessageEndingWith("expected " + expected)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void endlessNestingIsRefused() {
    assertThatThrownBy(() -> JsonPathCondition.parse("a" + "[?(@".repeat(50_000)))
        .hasMessageContaining("nested filters");
  }

  @Property(seed = "1", tries = 5000)
  void anyTextGivesAVerdictOrAPlacedRefusal(@ForAll("mutations") String text) {
    try {
      assertThat(JsonPathCondition.parse(text).evaluate(WIDGET).reason()).isNotBlank();
    } catch (InvalidInputException e) {
      assertThat(e).hasMessageStartingWith("Invalid JSONPath at position ");
    }
  }

  /** The table's expressions, with a stretch replaced by punctuation. */
  @Provide
  Arbitrary<String> mutations() {
    return Combinators.combine(
            Arbitraries.of(JsonPathCases.all().map(JsonPathCases.Case::expression).toList()),
            Arbitraries.integers().between(0, 1000),
            Arbitraries.integers().between(0, 30),
            Arbitraries.strings().withChars("{}[]().,:*?@$=!<>'\"\\ -09aé").ofMaxLength(4))
        .as(
            (text, place, length, noise) -> {
              int from = place % (text.length() + 1);
              return new StringBuilder(text).replace(from, from + length, noise).toString();
            });
  }
}
