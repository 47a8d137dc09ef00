package io.kubedyn.wait.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodTroublesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      containers     | container     | File                  | state: {terminated: $}                  | true
      containers     | container     | FallbackToLogsOnError | state: {terminated: $}                  | false
      containers     | container     | FallbackToLogsOnError | state: {waiting: {}}, lastState: {terminated: $} | false
      initContainers | initContainer | FallbackToLogsOnError | state: {terminated: $}                  | false
      """)
  void aTerminationMessageIsNotShownIfItMayBeTheLog(
      String list, String statuses, String policy, String state, boolean shown) {
    KubeObject pod =
        object(
            "spec: {%s: [{name: app, terminationMessagePolicy: %s}]}, status: {%sStatuses: [{name: app, %s}]}"
                .formatted(
                    list,
                    policy,
                    statuses,
                    state.replace("$", "{exitCode: 1, reason: Error, message: hunter2}")));

    assertThat(Causes.inObject(pod))
        .singleElement()
        .asString()
        .endsWith(shown ? "exited with 1 (Error: hunter2)" : "exited with 1 (Error)");
  }

  @ParameterizedTest
  @CsvSource({
    // restarts at first and now; seconds watched, and since the last crash
    "0, 3, 80, 1, true",
    "0, 2, 80, 1, false",
    "5, 5, 0, 20, false",
    "5, 5, 60, 80, false",
    "5, 6, 60, 1, true",
    "5, 6, 5, 1, false",
    "5, 5, 60, 400, true",
    "5, 5, 5, , false",
    "5, 5, 10, , true"
  })
  void crashesFromBeforeTheWaitAreNotEnough(
      int before, int restarts, int watched, Integer sinceCrash, boolean hopeless) {
    Instant now = Instant.parse("2025-01-01T00:00:00Z");
    KubeObject pod =
        object(
            "status: {containerStatuses: [{restartCount: %d, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {finishedAt: '%s'}}}]}"
                .formatted(restarts, sinceCrash == null ? "" : now.minusSeconds(sinceCrash)));

    assertThat(
            HopelessPods.keepsCrashing(
                Workloads.containers(pod).get(0),
                new HopelessPods.FirstSight(now.minusSeconds(watched), before),
                Duration.ofSeconds(30),
                now))
        .isEqualTo(hopeless);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {image: a}                   | {image: a, env: [{name: INJECTED}]}, {image: sidecar} | true
      {image: b}                   | {image: a}                                            | false
      {image: a, args: [x]}        | {image: a, args: [x, typo]}                           | false
      {image: a, env: [{name: B}]} | {image: a, env: [{name: A}]}                          | false
      """)
  void aPodMatchesATemplateThatItOnlyAddsTo(String wanted, String actual, boolean matches) {
    assertThat(
            Workloads.matchesTemplate(
                object("spec: {template: {spec: {containers: [" + wanted + "]}}}"),
                object("spec: {containers: [" + actual + "]}")))
        .isEqualTo(matches);
  }

  private static KubeObject object(String fields) {
    return Manifests.parse("---\n{apiVersion: v1, kind: Pod, metadata: {name: p}, " + fields + "}")
        .get(0);
  }
}
