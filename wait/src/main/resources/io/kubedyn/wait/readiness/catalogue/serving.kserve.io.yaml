group: serving.kserve.io
entries:
  - kinds: [InferenceService]
    checks:
      - failed: {status.modelStatus.transitionStatus: [BlockedByFailedLoad, InvalidSpec]}
      - ready:
          status.conditions[type=Stopped].status: "True"
      - busy: {status.modelStatus.transitionStatus: InProgress}
      - ready:
          status.conditions[type=Ready].status: "True"
