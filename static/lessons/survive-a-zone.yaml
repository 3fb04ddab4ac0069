lesson: 1
title: Survive the loss of a zone
scenario:
  commands:
  - fail nodes -l topology.kubernetes.io/zone=zone-c
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 6
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Your task
  text: |
    zone-c fails, and two replacements stay Pending. Get all six pods running again, and keep
    the hard zone constraint at `maxSkew: 1`.
  light: [zone-c]
  goal:
    pods per zone before commands: 2-2-2
    running: 6
    pending: 0
    hard maxSkew per zone: 1
  hint: |
    The failed zone is still a domain, with the global minimum of 0. Its nodes are tainted, and a
    constraint has a policy for taints.
  solution:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'nodeTaintsPolicy: Honor'
  result: |
    With `nodeTaintsPolicy: Honor`, unreachable nodes are left out of the count.
try: |
  Add `minDomains: 3` to your constraint. Why are the pods Pending again?
