lesson: 1
title: A node for each replica?
scenario:
  cluster: 1x1x3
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
    Six replicas have a hard host constraint with `maxSkew: 1`. This cluster has three nodes. How
    many more nodes does it need to run all six?
  lines: maxSkew
  choices:
  - None
  - One more
  - Three more, a node for each replica
  answer: 1
  result: |
    None. The hosts get 2-2-2, a skew of 0. `maxSkew` limits the difference between nodes, not the
    number of pods on one. For at most one pod on a node, use required pod anti-affinity.
  expect:
    pods per host: 2-2-2
    pending: 0
try: |
  Delete nodes until one is left. Can the skew of the only node ever exceed `maxSkew`?
