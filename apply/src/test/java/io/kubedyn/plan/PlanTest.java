package io.kubedyn.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
  @Test
  void duplicatePhaseNamesAreRefused() {
    assertThatThrownBy(() -> Plan.of(Phase.named("a"), Phase.named("a")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("phase \"a\"");
  }

  @Test
  void aPhaseCannotWaitForItsObjectsBeforeItAppliesThem() {
    Wait wait = Wait.onApplied(GroupVersionKind.of("v1", "Pod"), Conditions.ready());

    assertThatThrownBy(() -> Phase.named("a").awaitBefore(wait))
        .hasMessageContaining("use awaitAfter");
  }

  @Test
  void theKindsOfAPhasesOwnApiServiceAreNotWaitedFor() {
    KubeObject service =
        KubeObject.of("apiregistration.k8s.io/v1", "APIService", "v1.example.com")
            .with("spec", Map.of("group", "example.com", "version", "v1"));
    KubeObject elsewhere = KubeObject.of("example.com/v2", "Widget", "b");

    assertThat(
            Bundle.neededKinds(
                List.of(KubeObject.of("example.com/v1", "Widget", "a"), service, elsewhere)))
        .containsExactly(service.gvk(), elsewhere.gvk());
  }

  @Test
  void aStoredReportOfFormat1IsReadBackWhole() throws IOException {
    String stored = fixture();

    PlanReport report = PlanReport.fromJson(stored);

    assertThat(Json.parse(report.toJson())).isEqualTo(Json.parse(stored));
    assertThat(report.changed()).isEqualTo(2);
    assertThat(Reports.captured(report)).containsExactly(entry("endpoint", "db:5432"));
    assertThat(report.phases())
        .extracting(PhaseReport::outcome)
        .containsExactly(PhaseReport.Outcome.values());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "formatVersion": 1 | "formatVersion": 2 | in format 2
      "phases"           | "stages"           | phases is missing
      "done"             | "paused"           | "paused" is unknown
      "met": true        | "met": "yes"       | met is neither
      "phases":          | "phases"           | not valid JSON
      """)
  void aReportThatCannotBeReadIsRefusedWithTheCause(String good, String bad, String cause)
      throws IOException {
    String text = fixture().replaceFirst(good, bad);

    assertThatThrownBy(() -> PlanReport.fromJson(text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aStoredWaitKeepsItsDuration() throws IOException {
    assertThat(Reports.phase(PlanReport.fromJson(fixture()), "database").waits())
        .extracting(WaitResult::duration)
        .containsExactly(Duration.ofMillis(1250), Duration.ofMillis(7));
  }

  private static String fixture() throws IOException {
    try (InputStream in =
        requireNonNull(PlanTest.class.getResourceAsStream("report-format-1.json"))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
