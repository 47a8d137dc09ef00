apiVersion: flink.apache.org/v1
kind: FlinkDeployment
metadata: {name: sample, annotations: {expected: Current}}
spec: {job: {state: suspended}}
status: {jobManagerDeploymentStatus: MISSING, jobStatus: {state: SUSPENDED}}
