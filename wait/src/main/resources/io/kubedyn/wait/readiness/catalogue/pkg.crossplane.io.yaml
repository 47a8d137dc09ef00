group: pkg.crossplane.io
entries:
  - kinds: [Provider, Configuration, Function]
    checks:
      - ready:
          status.conditions[type=Installed].status: "True"
          status.conditions[type=Healthy].status: "True"
