apiVersion: argoproj.io/v1
kind: Rollout
metadata: {name: sample, annotations: {expected: Failed}}
status: {abort: true, conditions: [{type: Available, status: "True"}]}
---
apiVersion: argoproj.io/v1
kind: Rollout
metadata: {name: sample, annotations: {expected: InProgress}}
status: {phase: Paused}
---
apiVersion: argoproj.io/v1
kind: Workflow
metadata: {name: sample, annotations: {expected: InProgress}}
status: {phase: Running}
---
apiVersion: argoproj.io/v1
kind: Workflow
metadata: {name: sample, annotations: {expected: Current}}
status: {phase: Succeeded}
