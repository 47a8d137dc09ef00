group: tower.ansible.com
entries:
  - kinds: [AnsibleJob]
    checks:
      - ready: {status.ansibleJobResult.status: successful}
      - failed: {status.ansibleJobResult.status: [failed, error, canceled]}
