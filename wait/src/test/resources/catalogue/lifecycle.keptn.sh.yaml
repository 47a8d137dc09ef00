apiVersion: lifecycle.keptn.sh/v1
kind: KeptnEvaluation
metadata: {name: sample, annotations: {expected: Failed}}
status: {overallStatus: Failed}
