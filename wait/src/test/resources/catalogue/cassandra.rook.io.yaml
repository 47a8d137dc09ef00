apiVersion: cassandra.rook.io/v1
kind: Cluster
metadata: {name: sample, annotations: {expected: InProgress}}
status: {racks: {a: {members: 3, readyMembers: 2}}}
