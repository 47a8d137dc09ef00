apiVersion: apps.kruise.io/v1
kind: CloneSet
metadata: {name: sample, annotations: {expected: InProgress}}
spec: {replicas: 2}
status: {observedGeneration: 1, readyReplicas: 2, updatedReadyReplicas: 1}
---
apiVersion: apps.kruise.io/v1
kind: CloneSet
metadata: {name: sample, annotations: {expected: Current}}
spec: {replicas: 2}
status: {observedGeneration: 1, readyReplicas: 2, updatedReadyReplicas: 2}
