apiVersion: rabbitmq.com/v1
kind: RabbitmqCluster
metadata: {name: sample, annotations: {expected: InProgress}}
spec: {replicas: 3}
