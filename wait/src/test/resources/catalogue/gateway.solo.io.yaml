apiVersion: gateway.solo.io/v1
kind: VirtualService
metadata: {name: sample, annotations: {expected: Failed}}
status: {statuses: {a: {state: Rejected}}}
---
apiVersion: gateway.solo.io/v1
kind: VirtualService
metadata: {name: sample, annotations: {expected: Current}}
status: {state: 1}
