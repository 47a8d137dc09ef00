package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest {
  private static final Map<String, Condition> CONSTANTS =
      Map.of(
          "met",
          o -> Verdict.met("m"),
          "pending",
          o -> Verdict.pending("p"),
          "failed",
          o -> Verdict.failed("f"));

  private final KubeObject widget =
      KubeObject.of("example.com/v1", "Widget", "a")
          .with("metadata.generation", 2)
          .with("metadata.uid", "u1");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      met     | met     | met: m        | met: m
      met     | pending | pending: p; m | met: m; p
      met     | failed  | failed: f; m  | met: m; f
      pending | failed  | failed: f; p  | pending: p; f
      failed  | failed  | failed: f     | failed: f
      """)
  void andAndOrKeepTheReasons(String left, String right, String and, String or) {
    assertThat(CONSTANTS.get(left).and(CONSTANTS.get(right)).evaluate(Optional.empty()))
        .hasToString(and);
    assertThat(CONSTANTS.get(right).or(CONSTANTS.get(left)).evaluate(Optional.empty()))
        .hasToString(or);
  }

  @ParameterizedTest
  @CsvSource({"met, pending: m", "pending, met: p", "failed, failed: f"})
  void notLeavesFailedAsFailed(String given, String negated) {
    assertThat(CONSTANTS.get(given).not().evaluate(Optional.empty())).hasToString(negated);
  }

  @Test
  void aReplacementCountsAsDeleted() {
    assertThat(judge(Conditions.deleted("u1"), widget).isPending()).isTrue();
    assertThat(judge(Conditions.deleted("u0"), widget).isMet()).isTrue();
  }

  @Test
  void aStatusConditionCountsOnlyAtTheCurrentGeneration() {
    KubeObject ready =
        widget.with("status.conditions", List.of(Map.of("type", "Ready", "status", "True")));

    assertThat(judge(Conditions.status("ready"), ready).isMet()).isTrue();
    assertThat(judge(Conditions.status("Ready", "False"), ready))
        .hasToString("pending: Ready=True");
    assertThat(judge(Conditions.status("Ready"), ready.with("status.observedGeneration", 1)))
        .hasToString("pending: Ready=True, but for generation 1 of 2");
    assertThat(
            judge(
                    Conditions.status("Ready"),
                    ready
                        .with("status.observedGeneration", 2)
                        .with("status.conditions[0].observedGeneration", 1))
                .isPending())
        .isTrue();
  }

  @Test
  void aFailedPhaseEndsAWaitOnlyAtTheCurrentGeneration() {
    Condition running = Conditions.phase("Running").and(Conditions.notFailed());
    KubeObject failed = widget.with("status", Map.of("phase", "Failed", "message", "no disk"));

    assertThat(judge(running, failed).toString())
        .startsWith("failed: its phase is Failed (no disk)");
    assertThat(judge(running, failed.with("status.observedGeneration", 1)).isPending()).isTrue();
    assertThat(judge(running, widget.with("status.phase", "Running")))
        .hasToString("met: its phase is Running");
    assertThat(running.evaluate(Optional.empty())).hasToString("pending: it does not exist");
  }

  @Test
  void readyFollowsTheRulesGiven() {
    Readiness never =
        Readiness.standard().with("Widget.example.com", object -> Assessment.failed("by decree"));

    assertThat(judge(Conditions.ready(never), widget)).hasToString("failed: by decree");
    assertThat(
            judge(
                    Conditions.ready(),
                    widget.with(
                        "status.conditions", List.of(Map.of("type", "Ready", "status", "False"))))
                .isMet())
        .isFalse();
  }

  @Test
  void aFailedPartOfAWorkingWholeDoesNotFailTheWait() {
    KubeObject database =
        widget.with(
            "status.conditions",
            List.of(
                Map.of("type", "Available", "status", "True"),
                Map.of("type", "LastBackupFailed", "status", "True")));

    assertThat(judge(Conditions.ready(), database).isFailed()).isFalse();
  }

  private static Verdict judge(Condition condition, KubeObject object) {
    return condition.evaluate(Optional.of(object));
  }
}
