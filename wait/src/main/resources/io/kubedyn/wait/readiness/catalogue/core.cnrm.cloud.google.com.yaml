group: core.cnrm.cloud.google.com
entries:
  - kinds: [ConfigConnector, ConfigConnectorContext]
    checks:
      - ready: {status.healthy: true}
