apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: sample, annotations: {expected: Failed}}
status: {ingress: [{conditions: [{type: Admitted, status: "False"}]}]}
