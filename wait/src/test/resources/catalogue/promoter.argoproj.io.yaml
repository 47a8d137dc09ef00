apiVersion: promoter.argoproj.io/v1
kind: ChangeTransferPolicy
metadata: {name: sample, annotations: {expected: InProgress}}
status: {conditions: [{type: Ready, status: "True"}], active: {dry: {sha: a}}, proposed: {dry: {sha: b}}}
---
apiVersion: promoter.argoproj.io/v1
kind: CommitStatus
metadata: {name: sample, annotations: {expected: Current}}
status: {phase: failure, conditions: [{type: Ready, status: "True"}]}
