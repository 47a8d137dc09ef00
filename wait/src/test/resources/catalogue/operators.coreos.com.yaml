apiVersion: operators.coreos.com/v1
kind: Subscription
metadata: {name: sample, annotations: {expected: Current}}
status: {state: AtLatestKnown, installedCSV: a}
---
apiVersion: operators.coreos.com/v1
kind: Subscription
metadata: {name: sample, annotations: {expected: InProgress}}
status: {conditions: [{type: CatalogSourcesUnhealthy, status: "False"}]}
