apiVersion: metrics.keptn.sh/v1
kind: Analysis
metadata: {name: sample, annotations: {expected: Failed}}
status: {state: Completed, pass: false}
