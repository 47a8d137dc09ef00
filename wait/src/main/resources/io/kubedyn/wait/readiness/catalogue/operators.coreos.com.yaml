group: operators.coreos.com
entries:
  - kinds: [Subscription]
    checks:
      - failed:
          status.conditions[type=InstallPlanFailed].status: "True"
      - busy:
          status.conditions[type=ResolutionFailed].status: "True"
      - busy:
          status.conditions[type=CatalogSourcesUnhealthy].status: "True"
      - ready:
          status.state: AtLatestKnown
          status.installedCSV: {not: null}
      # The installed version runs, and the next one waits for a person.
      - ready:
          status.conditions[type=InstallPlanPending].reason: RequiresApproval
          status.installedCSV: {not: null}
  - kinds: [ClusterServiceVersion]
    checks:
      - ready: {status.phase: Succeeded}
