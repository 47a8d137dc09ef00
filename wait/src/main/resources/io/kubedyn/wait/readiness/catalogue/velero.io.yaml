group: velero.io
entries:
  - kinds: [Backup, Restore]
    checks:
      - ready: {status.phase: Completed}
      - failed: {status.phase: [Failed, FailedValidation, PartiallyFailed]}
  - kinds: [Schedule]
    checks:
      - ready: {status.phase: Enabled}
      - failed: {status.phase: FailedValidation}
