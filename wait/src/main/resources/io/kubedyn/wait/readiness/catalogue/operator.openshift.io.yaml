group: operator.openshift.io
entries:
  - kinds: [IngressController]
    checks:
      - busy:
          status.conditions[type=Degraded].status: "True"
      - busy:
          status.conditions[type=Progressing].status: "True"
      - ready:
          status.conditions[type=Available].status: "True"
