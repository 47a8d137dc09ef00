apiVersion: gloo.solo.io/v1
kind: Upstream
metadata: {name: sample, annotations: {expected: InProgress}}
status: {statuses: {a: {state: Accepted}, b: {state: Warning}}}
