# only a comment
---
---
apiVersion: example.com/v1
kind: Sample
metadata:
  name: first
...
--- # a comment
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "json"}, "data": {"a": "b/c"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: flow}}
---
null
---
apiVersion: v1
kind: ConfigMapList
items:
- metadata: {name: typed}
---
apiVersion: v1
kind: List
items: null
---
apiVersion: example.com/v1
kind: AllowList
metadata: {name: no-items}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Secret, metadata: {name: item}}
