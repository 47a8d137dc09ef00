group: bitnami.com
entries:
  - kinds: [SealedSecret]
    checks:
      - ready:
          status.conditions[type=Synced].status: "True"
