apiVersion: keda.sh/v1
kind: ScaledObject
metadata: {name: sample, annotations: {expected: InProgress}}
status: {conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "True"}]}
