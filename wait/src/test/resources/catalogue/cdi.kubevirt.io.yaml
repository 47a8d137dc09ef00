apiVersion: cdi.kubevirt.io/v1
kind: DataVolume
metadata: {name: sample, annotations: {expected: Current}}
status: {phase: WaitForFirstConsumer, conditions: [{type: Ready, status: "False"}]}
