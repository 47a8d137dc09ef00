package io.kubedyn.release.internal.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.release.internal.record.Content;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A chart is a function from the keys of the whole numbers to its text. */
class WholeNumberRecoveryTest {
  private int renderings;

  @Test
  void anUnchangedRenderingNeedsNoTrial() {
    assertThat(recover("v1", whole -> "v1")).isEmpty();
    assertThat(renderings).isZero();
  }

  @Test
  void aChangeThatNoNumberCausesNeedsOneTrial() {
    assertThat(recover("v1", whole -> "v2")).isEmpty();
    assertThat(renderings).isOne();
  }

  @Test
  void aClockIsNotTakenForANumbersEffect() {
    assertThat(
            recover("yesterday true", whole -> "t" + renderings / 4 + " " + whole.contains("n7")))
        .containsExactly("n7");
  }

  @Test
  void aNumberIsNotWholeOnTheEvidenceOfOthers() {
    Function<Set<String>, String> chart =
        whole ->
            "a=%s,%s b=%s"
                .formatted(whole.contains("n1"), whole.contains("n2"), whole.contains("n3"));

    assertThat(recover("a=true,true b=false", chart)).containsExactly("n1", "n2");
    assertThatThrownBy(() -> recover("a=true,true b=other", chart))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("n3");
  }

  @Test
  void theTrialsAreBounded() {
    assertThatThrownBy(() -> recover("other", whole -> "hash" + whole.hashCode()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("too many");
    assertThat(renderings).isLessThanOrEqualTo(2 * 64 + 1);
  }

  private Set<String> recover(String stored, Function<Set<String>, String> chart) {
    Content best =
        new WholeNumberRecovery(
                content(stored),
                content(chart.apply(Set.of())),
                numbers -> {
                  renderings++;
                  return Optional.of(
                      content(chart.apply(numbers.keySet())).withWholeNumbers(numbers));
                })
            .run();
    return new TreeSet<>(best.wholeNumbers().orElseGet(JsonObject::new).keySet());
  }

  private static Content content(String text) {
    JsonObject values = new JsonObject();
    IntStream.range(0, 100).forEach(i -> values.addProperty("n" + i, i));
    JsonObject record = new JsonObject();
    record.add("config", values);
    record.addProperty(
        "manifest",
        "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: '%s'}}"
            .formatted(text));
    return new Content(record, "a chart");
  }
}
