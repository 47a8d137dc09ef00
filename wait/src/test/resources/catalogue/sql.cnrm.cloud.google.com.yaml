apiVersion: sql.cnrm.cloud.google.com/v1
kind: SQLInstance
metadata: {name: sample, annotations: {expected: InProgress}}
spec: {}
