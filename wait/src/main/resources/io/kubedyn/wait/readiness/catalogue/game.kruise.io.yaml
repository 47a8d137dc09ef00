group: game.kruise.io
entries:
  - kinds: [GameServerSet]
    checks:
      - busy: {status.updatedReadyReplicas: {below: spec.replicas}}
      - ready: {status.observedGeneration: {not: null}}
  - kinds: [GameServer]
    otherwise: general
    checks:
      - busy: {status.currentState: {not: Ready}}
