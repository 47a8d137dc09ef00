group: operator.knative.dev
entries:
  - kinds: [KnativeEventing, KnativeServing]
    checks:
      - ready:
          status.conditions[type=Ready].status: "True"
