group: cert-manager.io
entries:
  - kinds: [Certificate]
    checks:
      - busy:
          status.conditions[type=Issuing].status: "True"
      - ready:
          status.conditions[type=Ready].status: "True"
      - failed:
          status.conditions[type=Ready].reason: [ConfigError, BadConfig]
  - kinds: [CertificateRequest]
    checks:
      - ready:
          status.conditions[type=Ready].status: "True"
      - failed:
          status.conditions[type=Ready].reason: [Failed, Denied]
      - failed:
          status.conditions[type=InvalidRequest].status: "True"
  - kinds: [Issuer, ClusterIssuer]
    checks:
      - ready:
          status.conditions[type=Ready].status: "True"
