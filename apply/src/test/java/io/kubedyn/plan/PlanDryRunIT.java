package io.kubedyn.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.Change;
import io.kubedyn.apply.ObjectMatcher;
import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.Conditions;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanDryRunIT extends OnPlans {
  @Test
  void whatDoesNotExistYetIsNotMetAndWhatIsLackingIsNotEvaluated() {
    Plan plan =
        Plan.of(
            applying("first", configMap("a"))
                .awaitAfter(
                    Wait.onApplied(CONFIG_MAP, Conditions.exists())
                        .capturing("uid", "metadata.uid")),
            Phase.named("value").apply(values -> List.of(configMap(values.get("uid")))),
            applying("target", configMap("t")).in(Target.at("/clusters/missing")),
            applying("kind", custom("Widget", "w")),
            applying("last", configMap("z")));

    PlanReport report = kube.run(plan.dryRun());

    assertThat(outcomes(report))
        .containsExactly(
            "first done",
            "value not evaluated",
            "target not evaluated",
            "kind not evaluated",
            "last done");
    assertThat(Reports.phase(report, "first").waits())
        .singleElement()
        .satisfies(wait -> assertThat(wait.reason().orElseThrow()).contains("does not exist"));
    assertThat(Reports.phase(report, "value").reason().orElseThrow())
        .contains("\"uid\"", "was not met");
    assertThat(Reports.phase(report, "target").reason().orElseThrow())
        .contains("target cannot be read");
    assertThat(Reports.phase(report, "kind").reason().orElseThrow()).contains("Widget");
    assertThat(report.changed()).isEqualTo(2);
    assertThat(stored("cm", "a")).isEmpty();
  }

  @Test
  void aKindThatAnEarlierPhaseWouldDefineIsPreviewedUnvalidated() {
    KubeObject widget = custom("Widget", "w");
    Plan plan =
        Plan.of(
            applying("crd", crd("Widget")),
            applying("widget", widget)
                .awaitAfter(Wait.onApplied(widget.gvk(), Conditions.ready())));

    PhaseReport phase = Reports.phase(kube.run(plan.dryRun()), "widget");

    assertThat(phase.outcome()).isEqualTo(PhaseReport.Outcome.DONE);
    assertThat(phase.changes())
        .extracting(Change::action, Change::isValidated)
        .containsExactly(tuple(Action.CREATED, false));
    assertThat(phase.waits()).extracting(WaitResult::isMet).containsExactly(false);
  }

  @Test
  void aLiveObjectGivesItsValuesButNotThoseThatTheApplyWouldAdd() {
    kube.applier().apply(configMap("a"));
    Phase phase =
        applying("only", configMap("a").with("data.added", "2"))
            .awaitAfter(exists("a").capturing("k", "data.k").capturing("added", "data.added"));

    PlanReport report = kube.run(Plan.of(phase).applier(Applier::dryRun));

    assertThat(report.isDryRun()).isTrue();
    assertThat(Reports.captured(report)).containsExactly(entry("k", "1"));
  }

  @Test
  void pruningIsPreviewedOnlyIfEveryPhaseWasEvaluated() {
    kube.run(pruning(namespace, applying("one", configMap("a"), configMap("old"))));
    Plan plan = pruning(namespace, applying("one", configMap("a"))).dryRun();

    PlanReport whole = kube.run(plan);
    PlanReport partial =
        kube.run(
            plan.then(Phase.named("two").apply(values -> List.of(configMap(values.get("name"))))));

    assertThat(whole.pruned().values())
        .singleElement()
        .satisfies(prune -> assertThat(actions(prune)).containsExactly("old pruned"));
    assertThat(partial.pruned()).isEmpty();
    assertThat(partial.toString())
        .contains("nothing is previewed as pruned, as phase \"two\" was not evaluated");
    assertThat(stored("cm", "old")).isPresent();
  }

  @Test
  void aWaitIsNotJudgedByAnObjectThatWouldBeRecreated() {
    KubeObject frozen = configMap("a").with("immutable", true);
    kube.applier().apply(frozen);
    Plan plan =
        Plan.of(
                applying("only", frozen.with("data.k", "2"))
                    .awaitAfter(exists("a").capturing("k", "data.k")))
            .applier(applier -> applier.recreateIfImmutable(ObjectMatcher.any()));

    PlanReport report = kube.run(plan.dryRun());

    assertThat(Reports.phase(report, "only").waits().get(0).reason().orElseThrow())
        .contains("would be recreated");
    assertThat(Reports.captured(report)).isEmpty();
  }
}
