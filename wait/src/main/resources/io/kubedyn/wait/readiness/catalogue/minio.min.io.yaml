group: minio.min.io
entries:
  - kinds: [Tenant]
    checks:
      - busy: {status.healthStatus: [red, yellow]}
      - ready: {status.currentState: Initialized}
      - failed:
          status.currentState: [Tenant credentials are not set*, Another MinIO Tenant already exists*, Statefulset not controlled*, Pool Decommissioning Not Allowed]
