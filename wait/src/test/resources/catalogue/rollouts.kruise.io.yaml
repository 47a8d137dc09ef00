apiVersion: rollouts.kruise.io/v1
kind: Rollout
metadata: {name: sample, annotations: {expected: InProgress}}
status: {phase: Initial}
