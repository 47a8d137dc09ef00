group: argoproj.io
entries:
  - kinds: [Rollout]
    checks:
      # An aborted rollout stays so until someone retries it or changes it.
      - failed: {status.phase: Degraded}
      - failed: {status.abort: true}
      - failed:
          status.conditions[type=InvalidSpec].status: "True"
      - failed:
          status.conditions[type=Progressing].reason: [ProgressDeadlineExceeded, RolloutAborted]
      - busy: {status.phase: [Progressing, Paused]}
      - busy:
          status.workloadObservedGeneration: {below: 'metadata.annotations["rollout.argoproj.io/workload-generation"]'}
      - ready: {status.phase: Healthy}
      # Older controllers write no phase.
      - busy: {status.pauseConditions: {not: null}}
      - busy: {status.updatedReplicas: {below: spec.replicas}}
      - busy: {status.updatedReplicas: {below: status.replicas}}
      - busy: {status.availableReplicas: {below: status.updatedReplicas}}
      - busy:
          status.blueGreen.activeSelector: {not: null}
          status.currentPodHash: {differsFrom: status.blueGreen.activeSelector}
      - busy:
          status.canary.stableRS: {not: null}
          status.currentPodHash: {differsFrom: status.canary.stableRS}
      - busy:
          status.stableRS: {not: null}
          status.currentPodHash: {differsFrom: status.stableRS}
      - ready: {status.currentPodHash: {not: null}}
  - kinds: [AnalysisRun, Experiment]
    checks:
      - ready: {status.phase: Successful}
      - failed: {status.phase: [Failed, Error, Inconclusive]}
  - kinds: [Workflow]
    checks:
      - ready: {status.phase: Succeeded}
      - failed: {status.phase: [Failed, Error]}
  - kinds: [CronWorkflow]
    otherwise: general
    checks:
      - failed:
          status.conditions[type=SpecError].status: "True"
      - busy:
          status.conditions[type=SubmissionError].status: "True"
  - kinds: [ApplicationSet]
    checks:
      - busy:
          status.conditions[type=ErrorOccurred].status: "True"
      - busy:
          status.conditions[type=RolloutProgressing].status: "True"
      - ready:
          status.conditions[type=ResourcesUpToDate].status: "True"
  - kinds: [EventBus, EventSource, Sensor]
    checks:
      - busy: {status.conditions: {any: {status: {not: "True"}}}}
      - ready:
          status.conditions[type=Deployed].status: "True"
  - kinds: [Application]
    checks:
      - busy: {status.operationState.phase: [Running, Terminating]}
      - ready:
          status.health.status: Healthy
          status.sync.status: Synced
