lesson: 1
title: Ten pods, five nodes
scenario:
  cluster: 1x1x5
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 10
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          topologySpreadConstraints:
          - topologyKey: kubernetes.io/hostname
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
    Ten replicas, five nodes, and a hard host constraint with `maxSkew: 1`. How many pods stay
    Pending?
  lines: topologyKey
  choices:
  - Five
  - One
  - None
  answer: 3
  result: |
    None. Each node gets two pods. When every node has one, the global minimum is 1, so a second
    pod makes a skew of only 1.
  expect:
    pods per host: 2-2-2-2-2
    pending: 0
try: |
  Make one node unschedulable before the pods arrive: select it and tick **Cordoned**. How many
  pods are Pending now?
