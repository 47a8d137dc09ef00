group: flink.apache.org
entries:
  - kinds: [FlinkDeployment]
    otherwise: general
    checks:
      - ready:
          spec.job.state: {not: running}
          status.jobStatus.state: SUSPENDED
