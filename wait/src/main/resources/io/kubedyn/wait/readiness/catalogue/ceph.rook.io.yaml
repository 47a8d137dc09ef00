group: ceph.rook.io
entries:
  - kinds: [CephCluster]
    checks:
      # Ceph heals itself, and the operator tries again after an error.
      - busy: {status.ceph.health: [HEALTH_WARN, HEALTH_ERR]}
      - busy: {status.phase: {not: [null, Ready, Connected]}}
      - ready:
          status.state: [Created, Connected]
          status.ceph.health: HEALTH_OK
  - kinds: [CephObjectStore, CephBlockPool, CephFilesystem]
    checks:
      - ready: {status.phase: [Ready, Connected]}
