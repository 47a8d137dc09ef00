package io.kubedyn;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.apply.Action;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.apply.Change;
import io.kubedyn.apply.Drift;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.plan.PlanException;
import io.kubedyn.plan.PlanReport;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.ComponentResult;
import io.kubedyn.reconcile.ReconcileResult;
import io.kubedyn.sweep.Gap;
import io.kubedyn.sweep.SweepResult;
import io.kubedyn.sweep.WatchEvent;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** From outside their packages, results can be made and components inspected with no server. */
class StubsTest {
  private static final KubeObject MAP = KubeObject.of("v1", "ConfigMap", "a");

  @Test
  void everyResultCanBeBuilt() {
    KubeException failure = new KubeException("refused");
    ApplyReport applied =
        ApplyReport.of(
            List.of(Change.of(MAP, Action.CREATED), Change.failed(MAP.withName("b"), failure)));
    DeleteReport deleted =
        DeleteReport.of(List.of(new Deletion(MAP.ref(), Deletion.Outcome.SKIPPED, "kept")));
    WaitReport waited = WaitReport.of(Map.of(MAP, Verdict.met("there")));
    PlanReport planned = PlanReport.of(Map.of("first", applied));

    assertThat(applied.changes().get(0).object()).contains(MAP);
    assertThat(new ApplyException(applied, failure)).hasMessage("[1 created, 1 failed] refused");
    assertThat(new DeleteException(deleted, failure).report().summary()).isEqualTo("1 skipped");
    assertThat(new WaitTimeoutException("late", null, waited).report().objects())
        .containsExactly(MAP);
    assertThat(PlanReport.fromJson(new PlanException(planned, failure).report().toJson()).changed())
        .isEqualTo(1);
    assertThat(new SweepResult(List.of(MAP), List.of(Gap.of("pods", "", failure))).isComplete())
        .isFalse();
    assertThat(WatchEvent.of(WatchEvent.Type.ADDED, MAP)).hasToString("ADDED ConfigMap a");
    assertThat(
            ReconcileResult.of(
                    MAP,
                    List.of(
                        ComponentResult.of(MAP, ComponentResult.Outcome.BLOCKED, false, "waiting")),
                    Optional.empty())
                .isReady())
        .isFalse();
  }

  @Test
  void aComponentCanBeInspected() {
    Component first = Component.of(MAP);
    Component second =
        Component.updating(MAP.withName("b"), map -> map.with("data.k", "1"))
            .dependsOn(first)
            .enabled(false);

    assertThat(first.desired()).isEqualTo(MAP);
    assertThat(second.desired().string("data.k")).contains("1");
    assertThat(second.dependencies()).containsExactly(first.ref());
    assertThat(second.isEnabled()).isFalse();
  }

  @Test
  void aDriftCanBeBuilt() {
    KubeObject map = KubeObject.of("v1", "ConfigMap", "a").with("data.k", "1");

    assertThat(Drift.of(map, Optional.of(map.with("data.k", "2"))).changed())
        .singleElement()
        .hasToString("data.k: \"2\" -> \"1\"");
    assertThat(Drift.of(map, Optional.empty()).isAbsent()).isTrue();
  }
}
