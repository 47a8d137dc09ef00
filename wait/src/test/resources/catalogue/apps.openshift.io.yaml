apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: sample, annotations: {expected: InProgress}}
status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "Unknown"}]}
