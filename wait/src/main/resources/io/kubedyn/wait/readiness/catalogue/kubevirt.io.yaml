group: kubevirt.io
entries:
  - kinds: [VirtualMachine]
    checks:
      - ready:
          status.conditions[type=Ready].status: "True"
      - ready:
          status.printableStatus: Stopped
          spec.running: false
      - ready:
          status.printableStatus: Stopped
          spec.runStrategy: [Halted, Manual]
  - kinds: [VirtualMachineInstance]
    checks:
      - failed: {status.phase: Failed}
      - ready: {status.phase: Succeeded}
      - ready:
          status.phase: Running
          status.conditions[type=Ready].status: "True"
