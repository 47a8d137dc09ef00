apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: sample, annotations: {expected: Failed}}
status: {conditions: [{type: ConfigurationsReady, status: "False", reason: RevisionFailed}, {type: Ready, status: "False", reason: RevisionMissing}]}
