group: cdi.kubevirt.io
entries:
  - kinds: [DataVolume]
    checks:
      - ready: {status.phase: [Succeeded, WaitForFirstConsumer, PendingPopulation]}
      - failed: {status.phase: Failed}
      - ready:
          status.conditions[type=Ready].status: "True"
