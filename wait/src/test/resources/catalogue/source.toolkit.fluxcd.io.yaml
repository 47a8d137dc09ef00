apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: sample, annotations: {expected: Current}}
spec: {type: oci}
