group: sparkoperator.k8s.io
entries:
  - kinds: [SparkApplication]
    otherwise: general
    checks:
      # An application that is always restarted is a service, and never completes.
      - ready:
          spec.restartPolicy.type: Always
          status.applicationState.state: RUNNING
          status.executorState: {not: null}
