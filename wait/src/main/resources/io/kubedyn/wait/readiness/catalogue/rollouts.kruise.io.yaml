group: rollouts.kruise.io
entries:
  - kinds: [Rollout]
    checks:
      - busy: {status.canaryStatus.currentStepState: {not: [null, Completed]}}
      - ready: {status.phase: [Healthy, Disabled]}
