apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata: {name: sample, annotations: {expected: InProgress}}
status: {state: Created, ceph: {health: HEALTH_WARN}}
