apiVersion: operator.knative.dev/v1
kind: KnativeServing
metadata: {name: sample, annotations: {expected: InProgress}}
spec: {}
