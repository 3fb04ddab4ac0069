lesson: 1
title: After the drain
scenario:
  commands:
  - kubectl drain -l topology.kubernetes.io/zone=zone-c
  - kubectl uncordon -l topology.kubernetes.io/zone=zone-c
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
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Make your guess
  text: |
    Six pods run 2-2-2. zone-c is drained, so its pods are replaced in the other zones. Then its
    nodes are made schedulable again. Where are the pods an hour later?
  light: [zone-c]
  choices:
  - Back at 2-2-2
  - Still 3-3-0
  answer: 2
  result: |
    The zones are still 3-3-0. The scheduler never moves a pod that has a node. A constraint
    affects only new pods.
  expect:
    pods per zone before commands: 2-2-2
    pods per zone: 3-3-0
try: |
  Open **What if…** and type `kubectl rollout restart deployment/web`. Does replacing every pod
  bring zone-c back into use?
