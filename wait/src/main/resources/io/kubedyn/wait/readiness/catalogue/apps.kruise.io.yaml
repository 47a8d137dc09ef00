group: apps.kruise.io
entries:
  - kinds: [CloneSet, StatefulSet]
    checks:
      - busy: {status.updatedReplicas: {below: status.expectedUpdatedReplicas}}
      - busy:
          status.readyReplicas: {below: spec.replicas}
          status.updatedReadyReplicas: {below: spec.replicas}
      # With a partition, only some replicas are updated.
      - busy:
          spec.updateStrategy.partition: [null, 0]
          spec.updateStrategy.rollingUpdate.partition: [null, 0]
          status.updatedReadyReplicas: {below: spec.replicas}
      - busy: {status.updatedReadyReplicas: {below: status.updatedReplicas}}
      - busy:
          spec.updateStrategy.rollingUpdate.partition: {below: spec.replicas}
          status.updatedReplicas: [null, 0]
          status.updatedReadyReplicas: [null, 0]
          status.updateRevision: {differsFrom: status.currentRevision}
      - busy:
          spec.minReadySeconds: {not: [null, 0]}
          status.availableReplicas: {below: spec.replicas}
      - ready: {status.observedGeneration: {not: null}}
  - kinds: [DaemonSet]
    checks:
      - busy: {status.desiredNumberScheduled: [null, 0]}
      - busy: {status.numberAvailable: {below: status.desiredNumberScheduled}}
      - busy:
          spec.updateStrategy.rollingUpdate.partition: [null, 0]
          status.updatedNumberScheduled: {below: status.desiredNumberScheduled}
      - ready: {status.observedGeneration: {not: null}}
  - kinds: [BroadcastJob]
    checks:
      - ready: {status.phase: completed}
      - failed: {status.phase: failed}
      # Such a job never completes.
      - ready:
          spec.completionPolicy.type: Never
          status.phase: running
          status.active: [null, 0]
          status.failed: [null, 0]
  - kinds: [AdvancedCronJob]
    checks:
      - ready: {status.type: {not: null}}
