apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: sample, annotations: {expected: InProgress}}
spec: {}
---
apiVersion: cert-manager.io/v1
kind: CertificateRequest
metadata: {name: sample, annotations: {expected: Failed}}
status: {conditions: [{type: Ready, status: "False", reason: Denied}]}
