package io.kubedyn.wait.readiness;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConventionsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          # the status at generation 2 | state | in the reason
          url: somewhere | Current | unverified
          observedGeneration: '1', phase: Healthy | InProgress | generation 2
          observedGeneration: 5c4f, phase: Healthy | Current | Healthy
          conditions: [<Ready=True @1>, <Built=True @2>] | InProgress | generation 2
          conditions: [<Stalled=True @1>] | InProgress | generation 2
          conditions: [<Ready=True @2>, <Failed=True @1>] | Current | Ready=True
          conditions: [<Stalled=True>] | Failed | Stalled
          conditions: [<InvalidSpec=True>] | Failed | InvalidSpec
          conditions: [<Succeeded=False StepFailed>] | Failed | StepFailed
          conditions: [<Progressing=False ProgressDeadlineExceeded>] | Failed | Deadline
          conditions: [<Ready=False DialFailed>] | InProgress | Ready=False (DialFailed)
          conditions: [<Ready=True>, <BackupFailed=True>] | InProgress | BackupFailed
          conditions: [<Ready=True>, <Synced=False>] | InProgress | Synced
          conditions: [<Ready=True>, <CacheReady=False>] | Current | Ready=True
          conditions: [<Available=True>, <Degraded=False>, <Paused=False>] | Current | Available
          conditions: [<Available=True>, <Degraded=True>] | InProgress | Degraded
          conditions: [<Available=True>, <Progressing=True NewReplicaSetAvailable>] | Current | Available
          conditions: [<Available=True>, <Progressing=True Resharding>] | InProgress | Resharding
          conditions: [<NotReady=True>] | InProgress | NotReady
          conditions: [<NotReady=True>, <Ready=True>] | Current | Ready=True
          phase: Running, conditions: [<Completed=Unknown>] | InProgress | Completed
          phase: Running, conditions: [<CacheReady=Unknown>] | Current | Running
          conditions: [<NoErrors=True>] | Current | unverified
          conditions: [<CacheReady=False>] | InProgress | CacheReady
          conditions: [<CacheReady=False CacheDisabled>] | Current | unverified
          conditions: [] | InProgress | no conditions
          parents: [{conditions: [<Accepted=False>]}] | InProgress | Accepted=False
          parents: [{conditions: [<Accepted=False @1>]}, {conditions: [<Accepted=True @2>]}] | Current | Accepted=True
          phase: CREATE_FAILED, message: no quota | Failed | no quota
          jobState: {state: Failed} | Failed | jobState.state
          phase: WaitingForPodsReady | InProgress | Waiting
          phase: Defragmenting | InProgress | Defragmenting
          state: ScalingComplete | Current | ScalingComplete
          state: Unhealthy | InProgress | Unhealthy
          phase: Ready, health: red | InProgress | health is red
          sync: {status: OutOfSync} | InProgress | sync.status
          phase: Running, lastBackup: {status: Failed} | Current | Running
          history: [{status: Failed}] | Current | unverified
          readyToUse: false | InProgress | readyToUse
          replicas: 3, readyReplicas: 1 | InProgress | 1 of 3 replicas are ready
          unavailableReplicas: 1 | InProgress | unavailableReplicas
          ready: 1/3 | InProgress | 1/3
          error: {message: disk full} | InProgress | disk full
          """)
  void aStatusIsReadByConvention(String status, String state, String reason) {
    KubeObject widget =
        Samples.object("Widget.example.com", "metadata: {generation: 2}, status: {" + status + "}");
    Assessment assessment = Readiness.standard().assess(widget);

    assertThat(assessment.state()).hasToString(state);
    assertThat(assessment.reason()).contains(reason);
  }
}
