lesson: 1
title: Three pods, two zones
scenario:
  cluster: 2x1x1
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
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
- title: Make your guess
  text: |
    Three replicas, two zones, and a hard zone constraint with `maxSkew: 1`. What happens?
  lines: maxSkew
  choices:
  - Two run and one is Pending
  - All three run
  - All three are Pending
  answer: 2
  result: |
    All three run. After two pods the global minimum is 1. The third makes a skew of 1 in either
    zone, which `maxSkew: 1` allows.
  expect:
    pods per zone: 2-1
    pending: 0
try: |
  Try other numbers of replicas. While the nodes have room, does any number leave a pod Pending?
