apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata: {name: sample, annotations: {expected: InProgress}}
spec: {}
