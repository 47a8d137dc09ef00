apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata: {name: sample, annotations: {expected: Current}}
spec: {runStrategy: Halted}
status: {printableStatus: Stopped, conditions: [{type: Ready, status: "False"}]}
