# Backwards on purpose: each object comes before the ones that it needs.
apiVersion: bakery.example.com/v1
kind: Recipe
metadata:
  name: sourdough
  namespace: bakery
spec:
  hours: 18
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: oven
  namespace: bakery
spec:
  replicas: 2
  selector:
    matchLabels: {app: oven}
  template:
    metadata:
      labels: {app: oven}
    spec:
      containers:
        - name: oven
          image: example.com/oven:1
          envFrom:
            - configMapRef: {name: settings}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: bakery
data:
  celsius: "230"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: recipes.bakery.example.com
spec:
  group: bakery.example.com
  scope: Namespaced
  names: {kind: Recipe, plural: recipes, shortNames: [rcp]}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                hours: {type: integer}
---
apiVersion: v1
kind: Namespace
metadata:
  name: bakery
