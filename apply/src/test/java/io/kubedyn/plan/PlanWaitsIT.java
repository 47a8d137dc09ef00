package io.kubedyn.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Selector;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Selection;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanWaitsIT extends OnPlans {
  private static Plan waiting(Wait wait) {
    return Plan.of(Phase.named("wait").awaitBefore(wait));
  }

  @Test
  void aFailedObjectEndsAWaitAtOnceWithTheAppliersExplanation() {
    KubeObject widget = failedWidget();
    Plan plan =
        waiting(Wait.on(widget.ref(), Conditions.phase("Ready")))
            .applier(
                a ->
                    a.explaining(
                        widget.gvk().groupKind(),
                        (object, connection) -> List.of("ask the vendor")));

    PlanException failure = failureOf(plan);

    assertThat(failure)
        .hasCauseInstanceOf(WaitFailedException.class)
        .hasMessageContainingAll("no disk", "ask the vendor");
    assertThat(Reports.phase(failure.report(), "wait").waits())
        .extracting(WaitResult::isMet)
        .containsExactly(false);
  }

  @Test
  void aFailedObjectCanBeAwaitedAsFailedOrAsDeleted() {
    ObjectRef widget = failedWidget().ref();

    assertThat(outcomes(kube.run(waiting(Wait.on(widget, Conditions.phase("Failed"))))))
        .containsExactly("wait done");
    assertThat(failureOf(waiting(Wait.on(widget, Conditions.deleted()).timeout(Duration.ZERO))))
        .hasCauseInstanceOf(WaitTimeoutException.class);
  }

  @Test
  void aBestEffortWaitSurvivesATimeoutAndAFailure() {
    Phase phase =
        applying("only", configMap("a"))
            .awaitBefore(
                exists("never")
                    .timeout(Duration.ofMillis(100))
                    .bestEffort()
                    .capturing("v", "data.k"))
            .awaitBefore(Wait.on(failedWidget().ref(), Conditions.phase("Ready")).bestEffort());

    PlanReport report = kube.run(Plan.of(phase));

    assertThat(Reports.phase(report, "only").waits())
        .hasSize(2)
        .noneMatch(WaitResult::isMet)
        .allMatch(wait -> wait.reason().isPresent());
    assertThat(Reports.captured(report)).isEmpty();
    assertThat(report.changed()).isEqualTo(1);
  }

  @Test
  void aBestEffortWaitDoesNotSurviveAnInterrupt() {
    Condition interrupting =
        object -> {
          Thread.currentThread().interrupt();
          return Verdict.pending("not yet");
        };
    Plan plan =
        waiting(Wait.on(configMap("a").ref(), interrupting).bestEffort())
            .then(applying("next", configMap("b")));

    PlanException failure = failureOf(plan);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure).hasCauseInstanceOf(CancelledException.class);
    assertThat(outcomes(failure.report())).containsExactly("wait failed", "next not started");
  }

  @Test
  void aWaitOnManyAppliedObjectsListsThemOnceAndOverlooksOthers() {
    kube.applier().apply(configMap("other").with("data.k", "2"));
    List<KubeObject> objects = IntStream.range(0, 12).mapToObj(i -> configMap("c" + i)).toList();
    RequestLog requests = plane.requests();

    kube.run(
        Plan.of(
            Phase.named("many")
                .apply(objects)
                .awaitAfter(Wait.onApplied(CONFIG_MAP, Conditions.jsonPath("{.data.k}", "1")))));

    assertThat(requests.entries())
        .filteredOn(
            r -> r.user().equals(ControlPlane.ADMIN_USER) && r.namespace().equals(namespace))
        .extracting(LoggedRequest::verb)
        .filteredOn("list"::equals)
        .as("one for the apply, and one for the wait")
        .hasSize(2);
  }

  @Test
  void waitingOnAKindThatThePhaseLacksIsAnErrorEvenAtBestEffort() {
    Phase phase =
        applying("only", configMap("a"))
            .awaitAfter(Wait.onApplied(deployment("d").gvk(), Conditions.ready()).bestEffort());

    assertThat(failureOf(Plan.of(phase))).hasMessageContaining("applies no Deployment.apps");
    assertThat(stored("cm", "a")).isEmpty();
  }

  @Test
  void aCaptureNeedsOneObjectThatHasTheField() {
    kube.applier()
        .apply(configMap("a").withLabel("app", "x"), configMap("b").withLabel("app", "x"));
    Selection both = Selection.of(CONFIG_MAP).selecting(Selector.parse("app=x"));

    assertThat(failureOf(waiting(Wait.onAll(both, Conditions.exists()).capturing("v", "data.k"))))
        .hasMessageContainingAll("\"v\"", "2 met");
    assertThat(failureOf(waiting(exists("a").capturing("v", "data.nope"))))
        .hasMessageContainingAll("\"v\"", "has no data.nope");
    assertThat(Reports.captured(kube.run(waiting(exists("a").capturing("v", "data")))))
        .containsEntry("v", "{\"k\":\"1\"}");
  }

  @Test
  void aCaptureFromASecretIsUsableAndShowsNowhere() {
    String encoded = Base64.getEncoder().encodeToString("hunter-two".getBytes(UTF_8));
    KubeObject secret = KubeObject.of("v1", "Secret", "s").with("data.password", encoded);
    kube.applier().apply(configMap("copy"));
    Function<Values, String> password =
        values -> new String(Base64.getDecoder().decode(values.get("password")), UTF_8);
    Plan plan =
        Plan.of(
            applying("secret", secret)
                .awaitAfter(
                    Wait.onApplied(secret.gvk(), Conditions.exists())
                        .capturing("password", "data.password")),
            Phase.named("copy")
                .apply(
                    values ->
                        List.of(
                            configMap("copy")
                                .with("data.k", password.apply(values))
                                .with("data.all", values.toString()))),
            Phase.named("slip")
                .apply(
                    values -> List.of(configMap("n" + Integer.parseInt(password.apply(values))))));

    PlanException failure = failureOf(plan);

    assertThat(stored("cm", "copy").orElseThrow().string("data.k")).contains("hunter-two");
    assertThat(stored("cm", "copy").orElseThrow().string("data.all")).contains("Values [password]");
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    PlanReport report = failure.report();
    assertThat(Reports.captured(report)).containsEntry("password", "REDACTED");
    assertThat(
            trace
                + report.toJson()
                + report
                + Reports.phase(report, "copy").applied().orElseThrow().diff())
        .contains("NumberFormatException")
        .doesNotContain("hunter-two", encoded);
  }
}
