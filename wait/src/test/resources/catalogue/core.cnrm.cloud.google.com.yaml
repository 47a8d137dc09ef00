apiVersion: core.cnrm.cloud.google.com/v1
kind: ConfigConnector
metadata: {name: sample, annotations: {expected: InProgress}}
spec: {}
