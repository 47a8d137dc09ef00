apiVersion: tower.ansible.com/v1
kind: AnsibleJob
metadata: {name: sample, annotations: {expected: InProgress}}
status: {ansibleJobResult: {status: running}}
