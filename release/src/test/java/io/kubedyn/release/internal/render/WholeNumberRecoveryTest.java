package io.kubedyn.release.internal.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.release.internal.record.Content;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A chart is a function from the keys of the whole numbers to its text. */
class WholeNumberRecoveryTest {
  private final JsonObject values = new JsonObject();
  private int renderings;

  WholeNumberRecoveryTest() {
    IntStream.range(0, 100).forEach(i -> values.addProperty("n" + i, i));
  }

  @Test
  void anUnchangedRenderingNeedsNoTrial() {
    assertThat(recover("v1", whole -> "v1")).isEmpty();
    assertThat(renderings).isOne();
  }

  @Test
  void aChangeThatNoNumberCausesNeedsOneTrial() {
    assertThat(recover("v1", whole -> "v2")).isEmpty();
    assertThat(renderings).isEqualTo(2);
  }

  @Test
  void aClockIsNotTakenForANumbersEffect() {
    assertThat(
            recover("yesterday true", whole -> "t" + renderings / 4 + " " + whole.contains("n7")))
        .contains("n7");
  }

  @Test
  void aNumberIsNotWholeOnTheEvidenceOfOthers() {
    Function<Set<String>, String> chart =
        whole ->
            "a=%s,%s b=%s"
                .formatted(whole.contains("n1"), whole.contains("n2"), whole.contains("n3"));

    assertThat(recover("a=true,true b=false", chart)).contains("n1", "n2").doesNotContain("n3");
    assertThatThrownBy(() -> recover("a=true,true b=other", chart))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("n3");
  }

  @Test
  void theTrialsAreBounded() {
    assertThatThrownBy(() -> recover("other", whole -> "hash" + whole.hashCode()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("give all the values again");
    assertThat(renderings).isLessThanOrEqualTo(2 * 64 + 2);
  }

  @Test
  void aChangedChecksumDoesNotMakeEachNumberMatter() {
    assertThat(recover("v1', checksum: 'ab", whole -> "v2', checksum: 'cd" + whole.size()))
        .isEmpty();
    assertThat(renderings).isEqualTo(2);
  }

  @Test
  void aNumberIsNotAFloatBecauseADefaultHasItsValue() {
    values.addProperty("body", 1048576);

    assertThat(
            recover(
                "head=1.048576e+06 body=1048576",
                whole -> "head=1.048576e+06 body=" + mebibyte(whole, "body")))
        .contains("body");
  }

  @Test
  void equalFloatsStayFloatsInAChangedChart() {
    values.addProperty("a", 1048576);
    values.addProperty("b", 1048576);

    assertThat(
            recover(
                "v1 x size=1.048576e+06 x size=1.048576e+06",
                whole ->
                    "v2 x size=%s x size=%s".formatted(mebibyte(whole, "a"), mebibyte(whole, "b"))))
        .isEmpty();
  }

  @Test
  void aLargeNumberUnderASaltedHashIsWhole() {
    values.addProperty("password", 48151623);

    assertThat(recover("salt", whole -> "salt" + renderings)).containsExactly("password");
  }

  @Test
  void whatOnlyAWholeNumberRendersIsNotLost() {
    assertThat(recover("x x x", whole -> whole.contains("n7") ? "x x x" : "x x")).contains("n7");
  }

  @Test
  void aChartThatFailsWithAFloatGetsAWholeNumber() {
    values.addProperty("size", 1048576);

    assertThat(
            recover(
                "size=1.048576e+06",
                whole -> {
                  if (!whole.contains("n3")) {
                    throw new ChartException("incompatible types for comparison");
                  }
                  return "size=" + mebibyte(whole, "size");
                }))
        .contains("n3")
        .doesNotContain("size");
  }

  private static String mebibyte(Set<String> whole, String key) {
    return whole.contains(key) ? "1048576" : "1.048576e+06";
  }

  private Set<String> recover(String stored, Function<Set<String>, String> chart) {
    Function<JsonObject, Content> render =
        numbers -> {
          renderings++;
          return content(chart.apply(numbers.keySet()));
        };
    return WholeNumbers.toTree(new WholeNumberRecovery(content(stored), render).run().whole())
        .keySet();
  }

  private Content content(String text) {
    JsonObject record = new JsonObject();
    record.add("config", values);
    record.addProperty(
        "manifest",
        "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: '%s'}}"
            .formatted(text));
    return new Content(record, "a chart");
  }
}
