lesson: 1
title: What minDomains does
scenario:
  cluster: 2x2x1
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
            minDomains: 3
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
    Six replicas have a hard zone constraint with `minDomains: 3`. The cluster has two zones. What
    happens?
  lines: minDomains
  choices:
  - The constraint waits for a third zone, so all six run
  - Two run and four are Pending
  - All six are Pending
  answer: 2
  result: |
    Two run, 1-1. With fewer domains than `minDomains`, the global minimum is taken as 0. So each
    zone may have only `maxSkew` pods. `minDomains` can only make a constraint stricter.
  expect:
    pods per zone: 1-1
    pending: 4
try: |
  Remove the `minDomains` line. How many pods are Pending without it?
