group: route.openshift.io
entries:
  - kinds: [Route]
    checks:
      # A router does not admit a route whose host is taken or invalid.
      - failed: {status.ingress: {any: {"conditions[type=Admitted].status": "False"}}}
      - busy: {status.ingress: {any: {"conditions[type=Admitted].status": {not: "True"}}}}
      - ready: {status.ingress: {not: null}}
