group: source.toolkit.fluxcd.io
entries:
  - kinds: [HelmRepository]
    otherwise: general
    checks:
      # An OCI repository is only configuration, and gets no status.
      - ready:
          spec.type: oci
          status.conditions: null
