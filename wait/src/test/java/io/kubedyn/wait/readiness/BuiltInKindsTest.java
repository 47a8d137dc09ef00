package io.kubedyn.wait.readiness;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltInKindsTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          # kind | fields | kstatus | standard | in the standard reason
          ConfigMap | metadata: {deletionTimestamp: '2030-01-01T00:00:00Z', finalizers: [a/b]} | Terminating | Terminating | a/b
          ConfigMap | data: {} | Current | Current | nothing
          Role.rbac.authorization.k8s.io | rules: [] | Current | Current | nothing
          PodDisruptionBudget.policy | status: {conditions: [<Ready=False>]} | Current | Current | nothing
          Node | status: {conditions: [<Ready=Unknown>]} | InProgress | InProgress | Ready=Unknown
          Pod | status: {conditions: [<Stalled=True>, <Reconciling=True>]} | Failed | Failed | Stalled
          Pod | status: {conditions: [<Reconciling=True>, <Stalled=True>]} | InProgress | InProgress | Reconciling
          Deployment.apps | metadata: {generation: 1}, spec: {replicas: 0} | InProgress | InProgress | not observed
          Deployment.apps | spec: {replicas: 0}, status: {observedGeneration: 1, conditions: [<Available=True>]} | Current | Current | zero
          Deployment.extensions | spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 3, readyReplicas: 1} | InProgress | InProgress | 1 of 3 replicas are ready
          Deployment.apps | status: {replicas: 2, updatedReplicas: 1, readyReplicas: 2} | InProgress | InProgress | removed
          Deployment.apps | status: {conditions: [<ReplicaFailure=True FailedCreate>]} | InProgress | InProgress | FailedCreate
          Deployment.apps | status: {conditions: [<Progressing=False ProgressDeadlineExceeded>]} | Failed | Failed | Deadline
          Deployment.apps | metadata: {generation: 2}, status: {observedGeneration: 1, conditions: [<Progressing=False ProgressDeadlineExceeded>]} | InProgress | InProgress | generation 2
          Deployment.apps | spec: {paused: true}, status: {replicas: 1} | InProgress | InProgress | paused
          Deployment.apps | spec: {paused: true, progressDeadlineSeconds: 600}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1, conditions: [<Available=True>]} | InProgress | Current | paused
          Deployment.apps | spec: {progressDeadlineSeconds: 600}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1, conditions: [<Available=True>, <Progressing=True NewReplicaSetAvailable>]} | Current | Current | 1 of 1
          StatefulSet.apps | metadata: {generation: 1}, spec: {replicas: 0}, status: {replicas: 0} | Current | InProgress | not observed
          StatefulSet.apps | spec: {updateStrategy: {type: OnDelete}}, status: {replicas: 1} | Current | InProgress | 0 of 1
          StatefulSet.apps | spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}, status: {replicas: 2, readyReplicas: 2, updatedReplicas: 1} | Current | Current | 2 of 2
          StatefulSet.apps | spec: {updateStrategy: {rollingUpdate: {partition: 0}}}, status: {replicas: 1, readyReplicas: 1, currentReplicas: 1} | InProgress | InProgress | updated
          StatefulSet.apps | status: {replicas: 1, readyReplicas: 1, currentReplicas: 1, currentRevision: a, updateRevision: b} | InProgress | InProgress | revision b
          StatefulSet.apps | spec: {minReadySeconds: 5}, status: {replicas: 1, readyReplicas: 1, currentReplicas: 1} | Current | InProgress | available
          DaemonSet.apps | metadata: {generation: 1}, status: {desiredNumberScheduled: 0} | InProgress | InProgress | not observed
          DaemonSet.apps | metadata: {generation: 1}, status: {observedGeneration: 1, desiredNumberScheduled: 0} | Current | Current | 0 of 0
          DaemonSet.apps | metadata: {generation: 1}, spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberReady: 1, numberAvailable: 1} | InProgress | Current | 1 of 1
          ReplicaSet.apps | status: {replicas: 1, fullyLabeledReplicas: 1, readyReplicas: 1, availableReplicas: 1} | Current | Current | 1 of 1
          ReplicaSet.apps | spec: {replicas: 0}, status: {conditions: [<ReplicaFailure=True>]} | InProgress | InProgress | ReplicaFailure
          ReplicationController | status: {replicas: 0} | Current | InProgress | 0 of 1
          Pod | status: {phase: Succeeded} | Current | Current | Succeeded
          Pod | status: {phase: Failed, reason: Evicted} | Current | Failed | Evicted
          Pod | status: {phase: Running, conditions: [<Ready=True>]} | Current | Current | Ready
          Pod | status: {phase: Running, containerStatuses: [{name: app, state: {waiting: {reason: CrashLoopBackOff}}}]} | Failed | Failed | container app
          Pod | status: {phase: Pending, initContainerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]} | InProgress | Failed | CrashLoop
          Pod | status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]} | InProgress | InProgress | ErrImagePull
          Pod | metadata: {creationTimestamp: '2030-01-01T11:59:45Z'}, status: {phase: Pending, conditions: [<PodScheduled=False Unschedulable>]} | InProgress | InProgress | Unschedulable
          Pod | metadata: {creationTimestamp: '2030-01-01T11:59:44Z'}, status: {phase: Pending, conditions: [<PodScheduled=False Unschedulable>]} | Failed | Failed | Unschedulable
          Pod | status: {phase: Pending, conditions: [<PodScheduled=False Unschedulable>]} | Failed | Failed | Unschedulable
          Job.batch | status: {startTime: '2030-01-01T00:00:00Z', active: 1} | Current | InProgress | 1 active
          Job.batch | spec: {suspend: true}, status: {conditions: [<Suspended=True>]} | Current | Current | suspended
          Job.batch | metadata: {labels: {kueue.x-k8s.io/queue-name: q}}, spec: {suspend: true} | InProgress | InProgress | its queue
          Job.batch | metadata: {managedFields: [{manager: a}]}, spec: {suspend: true} | InProgress | InProgress | its queue
          StorageVersionMigration.storagemigration.k8s.io | spec: {} | Current | InProgress | not succeeded
          StorageVersionMigration.storagemigration.k8s.io | status: {conditions: [<Failed=True>]} | Current | Failed | Failed=True
          StorageVersionMigration.migration.k8s.io | status: {conditions: [<Succeeded=True>]} | Current | Current | Succeeded=True
          Job.batch | status: {conditions: [<Complete=True>]} | Current | Current | Complete
          Job.batch | status: {conditions: [<Failed=True BackoffLimitExceeded>]} | Failed | Failed | BackoffLimit
          Job.batch | status: {conditions: [<FailureTarget=True>]} | InProgress | Failed | FailureTarget
          PersistentVolumeClaim | status: {phase: Bound} | Current | Current | Bound
          PersistentVolumeClaim | status: {phase: Lost} | InProgress | Failed | Lost
          PersistentVolume | status: {phase: Available} | Current | Current | Available
          PersistentVolume | status: {phase: Released} | Current | InProgress | Released
          Namespace | status: {phase: Terminating} | Current | Terminating | Terminating
          Service | spec: {type: LoadBalancer} | InProgress | InProgress | no address
          Service.serving.knative.dev | status: {conditions: [<Ready=False>]} | InProgress | InProgress | Ready=False
          CustomResourceDefinition.apiextensions.k8s.io | status: {conditions: [<Established=False Installing>]} | InProgress | InProgress | established
          CustomResourceDefinition.apiextensions.k8s.io | status: {conditions: [<NamesAccepted=False>, <Established=True>]} | Failed | Failed | NamesAccepted
          CustomResourceDefinition.apiextensions.k8s.io | status: {conditions: [<Established=True>, <NamesAccepted=False>]} | Current | Current | Established
          APIService.apiregistration.k8s.io | status: {conditions: [<Available=False MissingEndpoints>]} | Current | InProgress | MissingEndpoints
          HorizontalPodAutoscaler.autoscaling | status: {desiredReplicas: 0} | Current | InProgress | not observed
          HorizontalPodAutoscaler.autoscaling | status: {conditions: [<AbleToScale=True>, <ScalingActive=False FailedGetResourceMetric>]} | Current | InProgress | Metric
          HorizontalPodAutoscaler.autoscaling | status: {conditions: [<AbleToScale=True>, <ScalingActive=False ScalingDisabled>]} | Current | Current | able
          HorizontalPodAutoscaler.autoscaling | metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type":"AbleToScale","status":"True"}]'}} | Current | Current | able
          """)
  void eachKindIsJudgedByItsRule(
      String kind, String fields, String kstatus, String standard, String reason) {
    KubeObject object = Samples.object(kind, fields);
    Assessment assessment = Readiness.standard().withClock(CLOCK).assess(object);

    assertThat(Readiness.kstatus().withClock(CLOCK).assess(object).state()).hasToString(kstatus);
    assertThat(assessment.state()).hasToString(standard);
    assertThat(assessment.reason()).contains(reason);
  }

  @Test
  void aSpecWrittenAfterATimeoutGetsADeadlineOfItsOwn() {
    KubeObject rolledBack =
        Samples.object(
            "Deployment.apps",
            """
            metadata: {generation: 3, managedFields: [
              {time: '2030-01-01T11:59:30Z', fieldsV1: {'f:spec': {}}}]},
            spec: {progressDeadlineSeconds: 60},
            status: {observedGeneration: 3, conditions: [{type: Progressing, status: 'False',
              reason: ProgressDeadlineExceeded, lastUpdateTime: '2030-01-01T11:00:00Z'}]}""");
    Readiness now = Readiness.standard().withClock(CLOCK);
    Readiness later = now.withClock(Clock.offset(CLOCK, Duration.ofMinutes(1)));

    assertThat(now.assess(rolledBack).state()).isEqualTo(State.IN_PROGRESS);
    assertThat(later.assess(rolledBack).state()).isEqualTo(State.FAILED);
  }
}
