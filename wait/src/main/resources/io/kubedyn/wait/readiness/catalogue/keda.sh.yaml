group: keda.sh
entries:
  - kinds: [ScaledObject]
    otherwise: general
    checks:
      - busy:
          status.conditions[type=Fallback].status: "True"
