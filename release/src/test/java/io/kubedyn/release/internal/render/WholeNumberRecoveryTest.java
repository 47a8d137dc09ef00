package io.kubedyn.release.internal.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.release.internal.record.Content;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @CsvSource({"config-checksum, ab", "config, 0123456789abcdef0123456789abcdef"})
  void aChangedDigestDoesNotMakeEachNumberMatter(String key, String start) {
    String digest = "', " + key + ": '" + start;

    assertThat(recover("v1" + digest, whole -> "v2" + digest + whole.size())).isEmpty();
    assertThat(renderings).isEqualTo(2);
  }

  @Test
  void aChecksumThatAloneHasChangedNeedsOneTrial() {
    assertThat(recover("', checksum: 'ab", whole -> "', checksum: 'cd" + whole.size())).isEmpty();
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

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void equalNumbersOfDifferentTypesKeepTheirPlaces(String version) {
    values.addProperty("a", 1048576);
    values.addProperty("b", 1048576);

    assertThat(
            recover(
                "v1 max: 1.048576e+06 max: 1048576 max:",
                whole ->
                    "%s max: %s max: %s max:"
                        .formatted(version, mebibyte(whole, "a"), mebibyte(whole, "b"))))
        .contains("b")
        .doesNotContain("a");
  }

  @Test
  void smallNumbersThatPrintAlikeKeepTheirPlaces() {
    Function<Set<String>, String> chart =
        whole ->
            "v2', b: 'port = %s', c: 'port = %s"
                .formatted(
                    whole.contains("n1") ? "80" : "80.0", whole.contains("n2") ? "80" : "80.0");

    assertThat(recover("v1', b: 'port = 80.0', c: 'port = 80", chart)).containsExactly("n2");
  }

  @Test
  void aMisprintThatHasMovedToAnotherFieldIsNew() {
    values.addProperty("body", 1048576);

    assertThat(
            recover(
                "1.048576e+06', body: '1048576",
                whole -> "1048576', body: '" + mebibyte(whole, "body")))
        .contains("body");
  }

  @Test
  void aLargeNumberIsNotGuessedWhereItsTypeChangesEncodedContent() {
    values.addProperty("max", 1048576);

    assertThatThrownBy(() -> recover("old", whole -> whole.contains("max") ? "new1" : "new2"))
        .hasMessageContaining("[max]");
  }

  @Test
  void aLargeNumberThatOnlyASaltedHashMayUseIsNotGuessed() {
    values.addProperty("password", 48151623);
    values.addProperty("body", 1048576);

    assertThatThrownBy(
            () -> recover("salt 1048576", whole -> saltedHash() + " " + mebibyte(whole, "body")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("[password]");
  }

  @ParameterizedTest
  @CsvSource({"1048576, true", "1.048576e+06, false"})
  void aLargeNumberBesideASaltedHashHasTheTypeThatShows(String printed, boolean isWhole) {
    values.addProperty("body", 1048576);

    Set<String> found =
        recover("salt " + printed, whole -> saltedHash() + " " + mebibyte(whole, "body"));

    assertThat(found.contains("body")).isEqualTo(isWhole);
  }

  @Test
  void aWordThatMatchesByChanceDoesNotShowANumbersType() {
    values.addProperty("password", 48151623);

    assertThatThrownBy(
            () ->
                recover(
                    "salt a,b",
                    whole -> saltedHash() + (whole.contains("password") ? " b,a" : " a,b")))
        .hasMessageContaining("[password]");
  }

  @Test
  void aDigestShowsANumbersTypeBesideASaltedHash() {
    values.addProperty("id", 48151623);
    String digest = "', id: '0123456789abcdef0123456789abcdef";

    assertThat(
            recover(
                "salt" + digest + 1,
                whole -> saltedHash() + digest + (whole.contains("id") ? 1 : 0)))
        .contains("id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "an unchanged hash: 0123456789abcdef0123456789abcdef",
        "rollme%d",
        "2027-01-01T07:51:%d+01:00",
        "-----BEGIN CERTIFICATE----- MIIDEjCCAfqgAwIBAgIQ0123456789%d",
        "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t%d",
        "', checksum: '0123456789abcdef0123456789abcdef%d"
      })
  void anUnusedLargeNumberIsNoObstacleWithoutARandomHash(String output) {
    values.addProperty("unused", 48151623);

    assertThatCode(() -> recover("v1", whole -> output.replace("%d", "" + renderings)))
        .doesNotThrowAnyException();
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

  private String saltedHash() {
    return "$2a$10$N9qo8uLOickgx2ZMRZoMyeIjZAgcfl7p92ld" + renderings;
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
