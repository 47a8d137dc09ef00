group: cassandra.rook.io
entries:
  - kinds: [Cluster]
    checks:
      - busy: {status.racks: {any: {readyMembers: {below: members}}}}
      - busy: {status.racks: {any: {members: [null, 0]}}}
      - ready: {status.racks: {not: null}}
