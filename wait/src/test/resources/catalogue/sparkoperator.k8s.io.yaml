apiVersion: sparkoperator.k8s.io/v1
kind: SparkApplication
metadata: {name: sample, annotations: {expected: Current}}
spec: {restartPolicy: {type: Always}}
status: {applicationState: {state: RUNNING}, executorState: {a: RUNNING}}
