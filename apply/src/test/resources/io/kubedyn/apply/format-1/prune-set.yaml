# A prune set as format 1 stores it. Clusters hold these, so never change this file.
{apiVersion: v1, kind: Namespace, metadata: {name: format-1}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: format-1-more}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
  namespace: format-1
  labels:
    applyset.kubernetes.io/id: applyset-e87u5klGEslCPjCHy03xIkSIIvoUjrC2ZJGtJ6QTlas-v1
  annotations:
    applyset.kubernetes.io/tooling: kubedyn/v1
    applyset.kubernetes.io/contains-group-kinds: ConfigMap,Secret
    applyset.kubernetes.io/additional-namespaces: format-1-more
    kubedyn.io/field-managers: '["shop"]'
    kubedyn.io/format: "1"
---
apiVersion: v1
kind: Secret
metadata:
  name: old
  namespace: format-1-more
  labels:
    applyset.kubernetes.io/part-of: applyset-e87u5klGEslCPjCHy03xIkSIIvoUjrC2ZJGtJ6QTlas-v1
