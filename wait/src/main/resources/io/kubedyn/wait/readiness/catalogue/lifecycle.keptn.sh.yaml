group: lifecycle.keptn.sh
entries:
  - kinds: [KeptnAppVersion, KeptnWorkloadInstance, KeptnWorkloadVersion, KeptnTask]
    checks:
      - ready: {status.status: [Succeeded, Deprecated]}
      - failed: {status.status: Failed}
  - kinds: [KeptnEvaluation]
    checks:
      - ready: {status.overallStatus: Succeeded}
      - failed: {status.overallStatus: Failed}
