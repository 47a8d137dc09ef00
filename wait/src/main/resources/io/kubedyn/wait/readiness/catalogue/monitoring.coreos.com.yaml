group: monitoring.coreos.com
entries:
  - kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
    checks:
      - ready: {spec.paused: true}
      - busy:
          status.conditions[type=Reconciled].status: "False"
      - busy:
          status.conditions[type=Available].status: "True"
          status.conditions: {any: {observedGeneration: {not: null}}}
          status.conditions[type=Available].observedGeneration: {below: metadata.generation}
      - busy: {status.updatedReplicas: {below: status.replicas}}
      - ready:
          status.conditions[type=Available].status: "True"
      - ready:
          status.conditions: null
          status.availableReplicas: {not: [null, 0]}
          status.unavailableReplicas: [null, 0]
