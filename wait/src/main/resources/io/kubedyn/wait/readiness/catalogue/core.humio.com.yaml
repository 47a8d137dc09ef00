group: core.humio.com
entries:
  - kinds: [HumioAction, HumioAlert, HumioIngestToken, HumioParser, HumioRepository, HumioView]
    checks:
      - ready: {status.state: Exists}
      - failed: {status.state: ConfigError}
  - kinds: [HumioCluster]
    checks:
      - ready: {status.state: Running}
      - failed: {status.state: ConfigError}
