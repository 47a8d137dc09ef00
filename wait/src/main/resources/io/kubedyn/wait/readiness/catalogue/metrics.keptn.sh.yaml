group: metrics.keptn.sh
entries:
  - kinds: [Analysis]
    checks:
      - ready:
          status.state: Completed
          status.pass: true
      - ready:
          status.state: Completed
          status.warning: true
      - failed: {status.state: Completed}
  - kinds: [KeptnMetric]
    checks:
      - ready:
          status.value: {not: null}
          status.errMsg: null
