apiVersion: core.humio.com/v1
kind: HumioView
metadata: {name: sample, annotations: {expected: InProgress}}
status: {state: NotFound}
