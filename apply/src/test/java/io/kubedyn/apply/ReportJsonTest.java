package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportJsonTest {
  @Test
  void aReportOfFormatOneOpensWhole() throws IOException {
    JsonElement stored;
    try (InputStream fixture = getClass().getResourceAsStream("format-1/report.json")) {
      stored = Json.parse(fixture.readAllBytes());
    }

    ApplyReport report = ApplyReport.fromJson(stored.toString());

    assertThat(Json.parse(report.toJson())).isEqualTo(stored);
    assertThat(report.summary())
        .isEqualTo(
            "1 created, 1 configured, 1 failed, 1 pruned, 1 skipped, 1 not attempted (dry run)");
    assertThat(report.changes(Action.FAILED).get(0).failure().orElseThrow()).hasMessage("refused");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"formatVersion\":2,\"changes\":[]}", "{}", "[]", "no"})
  void anythingElseIsRefused(String json) {
    assertThatThrownBy(() -> ApplyReport.fromJson(json)).isInstanceOf(InvalidInputException.class);
  }
}
