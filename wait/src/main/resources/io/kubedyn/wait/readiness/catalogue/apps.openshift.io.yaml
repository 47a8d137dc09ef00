group: apps.openshift.io
entries:
  - kinds: [DeploymentConfig]
    checks:
      - failed:
          status.conditions[type=Progressing].reason: [ProgressDeadlineExceeded, RolloutCancelled]
      - busy:
          status.conditions[type=Progressing].reason: {not: NewReplicationControllerAvailable}
      # A test deployment is scaled to zero once it has succeeded.
      - busy:
          spec.test: {not: true}
          status.availableReplicas: {below: spec.replicas}
      - ready:
          status.conditions[type=Progressing].status: "True"
