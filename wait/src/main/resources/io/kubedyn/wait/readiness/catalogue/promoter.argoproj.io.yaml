group: promoter.argoproj.io
entries:
  - kinds: [ArgoCDCommitStatus, GitCommitStatus, TimedCommitStatus, WebRequestCommitStatus]
    checks:
      - busy:
          status.conditions[type=Ready].status: {not: "True"}
      - failed: {status.environments: {any: {phase: failure}}}
      - busy: {status.environments: {any: {phase: pending}}}
      - failed: {status.applicationsSelected: {any: {phase: failure}}}
      - busy: {status.applicationsSelected: {any: {phase: pending}}}
      - busy:
          kind: ArgoCDCommitStatus
          status.applicationsSelected: null
      - ready:
          status.conditions[type=Ready].status: "True"
  - kinds: [ChangeTransferPolicy]
    checks:
      - busy: {status.active.dry.sha: {differsFrom: status.proposed.dry.sha}}
      - busy: {status.active.commitStatuses: {any: {phase: {not: success}}}}
      - ready:
          status.conditions[type=Ready].status: "True"
          status.active.dry.sha: {not: null}
  - kinds: [PromotionStrategy]
    checks:
      - busy:
          status.environments: {any: {active.dry.sha: [null, {differsFrom: proposed.dry.sha}]}}
      - busy:
          status.environments: {any: {active.commitStatuses: {any: {phase: {not: success}}}}}
      - ready:
          status.conditions[type=Ready].status: "True"
          status.environments: {not: null}
  - kinds: [CommitStatus, PullRequest, GitRepository, ScmProvider, ClusterScmProvider]
    checks:
      # The phase of a CommitStatus is what it reports about a commit, and not its own.
      - ready:
          status.conditions[type=Ready].status: "True"
