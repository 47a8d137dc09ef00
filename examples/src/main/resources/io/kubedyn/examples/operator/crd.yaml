apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: websites.examples.kubedyn.io
spec:
  group: examples.kubedyn.io
  scope: Namespaced
  names: {kind: Website, plural: websites, singular: website}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            metadata:
              type: object
              properties:
                # The name is also that of a Service, whose rules are the strictest.
                name: {type: string, maxLength: 63, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
            spec:
              type: object
              required: [html]
              properties:
                html: {type: string, description: The page to serve.}
                replicas: {type: integer, format: int32, minimum: 0, default: 1}
                exposed: {type: boolean, default: true, description: Whether there is a Service.}
                private: {type: boolean, description: Whether there is a Secret with a generated password.}
                checked: {type: boolean, description: Whether a Job checks each version of the page.}
                regions:
                  description: Further servers, one for each name.
                  type: array
                  x-kubernetes-list-type: set
                  items: {type: string, maxLength: 63, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
            status:
              type: object
              properties:
                url: {type: string}
                observedGeneration: {type: integer, format: int64}
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
