apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {name: sample, annotations: {expected: Current}}
status: {conditions: [{type: Available, status: "True"}, {type: DNSManaged, status: "False"}]}
