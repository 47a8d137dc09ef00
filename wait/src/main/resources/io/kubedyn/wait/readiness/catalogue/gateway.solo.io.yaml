group: gateway.solo.io
entries:
  - kinds: [Gateway, MatchableHttpGateway, RouteOption, RouteTable, VirtualHostOption, VirtualService]
    checks:
      # Older versions write one state, as a number. A warning ends when what it names has been created.
      - failed: {status.statuses: {any: {state: [Rejected, 2]}}}
      - failed: {status.state: [Rejected, 2]}
      - busy: {status.statuses: {any: {state: {not: [Accepted, 1]}}}}
      - ready: {status.statuses: {not: null}}
      - ready: {status.state: [Accepted, 1]}
