group: monitoring.coreos.com
entries:
  - kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
    checks:
      - busy:
          status.conditions[type=Reconciled].status: "False"
      - ready:
          status.conditions[type=Available].status: "True"
      - ready:
          status.conditions: null
          status.availableReplicas: {not: [null, 0]}
          status.unavailableReplicas: [null, 0]
