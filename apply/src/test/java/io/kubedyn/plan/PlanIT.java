package io.kubedyn.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.kubedyn.Kube;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.Change;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class PlanIT extends OnPlans {
  @Test
  void aLaterPhaseUsesWhatAnEarlierOneCaptured() {
    Plan plan =
        Plan.of(
                applying("first", configMap("a"))
                    .awaitAfter(
                        Wait.onApplied(CONFIG_MAP, Conditions.exists())
                            .capturing("uid", "metadata.uid")),
                Phase.named("second")
                    .apply(
                        values ->
                            List.of(
                                configMap(values.get("name"))
                                    .with("data.uid", values.get("uid"))
                                    .with("data.home", values.get("home"))))
                    .awaitAfter(
                        Wait.on(
                            values -> ObjectRef.of(CONFIG_MAP, values.get("name")),
                            Conditions.exists())))
            .withValue("name", "b")
            .withValue("home", base -> base.connection().defaultNamespace());

    PlanReport report = kube.run(plan);

    String uid = stored("cm", "a").flatMap(KubeObject::uid).orElseThrow();
    assertThat(stored("cm", "b").orElseThrow().string("data.uid")).contains(uid);
    assertThat(stored("cm", "b").orElseThrow().string("data.home")).contains(namespace);
    assertThat(Reports.captured(report)).containsExactly(entry("uid", uid));
    assertThat(Reports.phase(report, "second").waits())
        .extracting(WaitResult::subject, WaitResult::isMet)
        .containsExactly(tuple("ConfigMap b", true));
    assertThat(report.changed()).isEqualTo(2);
    assertThat(PlanReport.fromJson(report.toJson()).toJson()).isEqualTo(report.toJson());
    assertThat(kube.run(plan).changed()).isZero();
  }

  @Test
  void aMissingValueNamesItselfAndTheReportKeepsWhatWasDone() {
    PlanException failure =
        failureOf(
            Plan.of(
                    applying("first", configMap("a")),
                    Phase.named("second").apply(values -> List.of(configMap(values.get("nmae")))),
                    applying("third", configMap("c")))
                .withValue("name", "b"));

    assertThat(failure)
        .hasMessageContainingAll("second", "\"nmae\"", "has name")
        .hasCauseInstanceOf(MissingValueException.class);
    assertThat(outcomes(failure.report()))
        .containsExactly("first done", "second failed", "third not started");
    assertThat(failure.report().changed()).isEqualTo(1);
    assertThat(stored("cm", "c")).isEmpty();
  }

  @Test
  void anyFunctionThatThrowsStillYieldsTheReport() {
    RuntimeException bug = new IllegalStateException("bug");
    Plan first = Plan.of(applying("first", configMap("a")));
    Phase second = applying("second", configMap("b"));
    List<Plan> plans =
        List.of(
            first.withValue(
                "v",
                base -> {
                  throw bug;
                }),
            first.applier(
                applier -> {
                  throw bug;
                }),
            first.then(
                second.apply(
                    values -> {
                      throw bug;
                    })),
            first.then(
                second.in(
                    (base, values) -> {
                      throw bug;
                    })),
            first.then(
                second.awaitAfter(
                    Wait.onApplied(
                            CONFIG_MAP,
                            object -> {
                              throw bug;
                            })
                        .bestEffort())));

    for (Plan plan : plans) {
      PlanException failure = failureOf(plan);
      assertThat(failure).hasMessageContaining("IllegalStateException: bug").cause().isSameAs(bug);
      assertThat(failure.report().phases()).isNotEmpty();
    }
  }

  @Test
  void aRefusedObjectIsInThePhasesReport() {
    PlanException failure = failureOf(Plan.of(applying("only", configMap("a").with("bogus", 1))));

    assertThat(failure).hasCauseInstanceOf(ApplyException.class);
    assertThat(Reports.phase(failure.report(), "only").changes())
        .extracting(Change::action)
        .containsExactly(Action.FAILED);
  }

  @Test
  void aPhaseWaitsForAKindThatSomeoneElseInstalls() throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    Phase phase =
        Phase.named("late")
            .apply(
                values -> {
                  started.countDown();
                  return List.of(custom("Widget", "w"));
                });
    CompletableFuture<PlanReport> run =
        CompletableFuture.supplyAsync(() -> kube.run(Plan.of(phase)));
    started.await();
    plane.kubectlWithInput(crd("Widget").toJson(), "create", "-f", "-");

    assertThat(run.get().changed()).isEqualTo(1);
  }

  @Test
  void aKindThatNeverComesFailsThePhaseBeforeItWrites() {
    Phase phase =
        applying("only", configMap("a"), custom("Widget", "w"))
            .servedWithin(Duration.ofMillis(500));

    assertThat(failureOf(Plan.of(phase)))
        .hasCauseInstanceOf(DeadlineException.class)
        .hasMessageContaining("Widget");
    assertThat(stored("cm", "a")).isEmpty();
  }

  @Test
  void aPhaseDoesNotWaitForAKindThatItDefines() {
    assertThat(kube.run(Plan.of(applying("only", custom("Widget", "w"), crd("Widget")))).changed())
        .isEqualTo(2);
  }

  @Test
  void aTargetKeepsItsOwnUserEvenAtTheSameAddress() {
    try (Kube limited = connect(plane.newUser("plan").kubeconfig())) {
      PlanException failure =
          failureOf(
              Plan.of(
                  applying("admin", configMap("a")),
                  applying("limited", configMap("b")).in(Target.of(limited.cluster()))));

      assertThat(outcomes(failure.report())).containsExactly("admin done", "limited failed");
      assertThat(stored("cm", "b")).isEmpty();
    }
  }

  @Test
  void aTargetMetAgainKeepsItsCacheAndAWaitCanLookElsewhere() {
    String other = plane.newNamespace();
    Target there =
        (base, values) -> Cluster.of(base.connection().withNamespace(values.get("other")));
    List<Cluster> configured = new ArrayList<>();

    PlanReport report =
        kube.run(
            Plan.of(
                    applying("there", configMap("a")).in(there),
                    applying("here", configMap("b"))
                        .in(Target.at("/"))
                        .awaitBefore(exists("a").in(there).capturing("ns", "metadata.namespace")))
                .withValue("other", other)
                .applier(
                    applier -> {
                      configured.add(applier.cluster());
                      return applier;
                    }));

    assertThat(Reports.captured(report)).containsEntry("ns", other);
    assertThat(configured).hasSize(2).startsWith(kube.cluster());
    assertThat(stored("cm", "a")).isEmpty();
  }

  @Test
  void pruningHappensOnceAtTheEndSoAnObjectMayMoveToALaterPhase() {
    kube.run(
        pruning(
            namespace,
            applying("one", configMap("a"), configMap("moved")),
            applying("two", configMap("old"))));
    Optional<String> uid = stored("cm", "moved").flatMap(KubeObject::uid);

    PlanReport report =
        kube.run(
            pruning(
                namespace, applying("one", configMap("a")), applying("two", configMap("moved"))));

    assertThat(report.pruned().values())
        .singleElement()
        .satisfies(prune -> assertThat(actions(prune)).containsExactly("old pruned"));
    assertThat(report.changed()).isEqualTo(1);
    assertThat(stored("cm", "old")).isEmpty();
    assertThat(stored("cm", "moved").flatMap(KubeObject::uid)).isPresent().isEqualTo(uid);
  }

  @Test
  void nothingIsPrunedAfterAFailedPhase() {
    kube.run(pruning(namespace, applying("one", configMap("a"), configMap("old"))));

    PlanReport report =
        failureOf(
                pruning(
                    namespace,
                    applying("one", configMap("a")),
                    Phase.named("two").awaitAfter(exists("never").timeout(Duration.ZERO))))
            .report();

    assertThat(report.notPruned()).contains("nothing is pruned, as phase \"two\" failed");
    assertThat(stored("cm", "old")).isPresent();
  }
}
