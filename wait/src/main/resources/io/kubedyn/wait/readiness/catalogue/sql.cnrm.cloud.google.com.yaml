group: sql.cnrm.cloud.google.com
entries:
  - kinds: [SQLInstance, SQLDatabase, SQLUser]
    checks:
      - ready:
          status.conditions[type=Ready].status: "True"
