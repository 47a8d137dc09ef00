apiVersion: velero.io/v1
kind: Backup
metadata: {name: sample, annotations: {expected: Failed}}
status: {phase: PartiallyFailed}
---
apiVersion: velero.io/v1
kind: Schedule
metadata: {name: sample, annotations: {expected: Current}}
status: {phase: Enabled}
