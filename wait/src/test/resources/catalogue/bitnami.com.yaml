apiVersion: bitnami.com/v1
kind: SealedSecret
metadata: {name: sample, annotations: {expected: InProgress}}
spec: {}
