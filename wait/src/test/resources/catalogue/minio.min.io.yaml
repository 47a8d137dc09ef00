apiVersion: minio.min.io/v1
kind: Tenant
metadata: {name: sample, annotations: {expected: Current}}
status: {currentState: Initialized}
