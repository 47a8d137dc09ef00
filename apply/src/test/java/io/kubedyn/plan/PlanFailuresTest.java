package io.kubedyn.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.Conditions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlanFailuresTest {
  @Test
  void aFailedJobEndsAWaitForAnyCondition() {
    KubeObject job =
        KubeObject.of("batch/v1", "Job", "once")
            .with("status.conditions", List.of(Map.of("type", "Failed", "status", "True")));

    assertThat(
            WaitStep.endingOnFailure(Conditions.status("Complete"))
                .evaluate(Optional.of(job))
                .isFailed())
        .isTrue();
  }

  @Test
  void aCaptureThatComesToNothingLeavesNoEarlierValue() {
    assertThatThrownBy(
            () ->
                Values.NONE.with("cluster", "first").lacking("cluster", "not ready").get("cluster"))
        .hasMessageContaining("not ready");
  }
}
