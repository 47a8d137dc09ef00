apiVersion: serving.kserve.io/v1
kind: InferenceService
metadata: {name: sample, annotations: {expected: Failed}}
status: {modelStatus: {transitionStatus: InvalidSpec}}
