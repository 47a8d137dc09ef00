apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: sample, annotations: {expected: InProgress}}
status: {conditions: [{type: Installed, status: "True"}]}
