group: rabbitmq.com
entries:
  - kinds: [RabbitmqCluster]
    checks:
      - busy:
          status.conditions[type=ReconcileSuccess].status: "False"
      - ready:
          status.conditions[type=ClusterAvailable].status: "True"
          status.conditions[type=AllReplicasReady].status: "True"
