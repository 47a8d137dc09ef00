group: serving.knative.dev
entries:
  - kinds: [Service, Configuration]
    checks:
      - ready:
          status.conditions[type=Ready].status: "True"
      # A revision that has failed is not tried again.
      - failed:
          status.conditions[type=Ready].status: "False"
          status.conditions[type=Ready].reason: [RevisionFailed, ContainerMissing]
      - failed:
          status.conditions[type=ConfigurationsReady].status: "False"
          status.conditions[type=ConfigurationsReady].reason: [RevisionFailed, ContainerMissing]
