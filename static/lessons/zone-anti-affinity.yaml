lesson: 1
title: Anti-affinity across zones
scenario:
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
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: topology.kubernetes.io/zone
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
    Six replicas have required pod anti-affinity to each other, by zone. There are three zones.
    Where do the pods go?
  lines: 'podAntiAffinity:'
  choices:
  - 2-2-2
  - Unevenly, such as 4-1-1
  - 1-1-1, and three are Pending
  answer: 3
  result: |
    The zones get 1-1-1, and three pods are Pending. Required anti-affinity allows only one pod in
    a domain.
  expect:
    pods per zone: 1-1-1
    pending: 3
- title: And if it is only preferred?
  text: |
    The same anti-affinity, now preferred instead of required.
  edit:
  - remove: 'podAntiAffinity:'
  - replace: 'affinity:'
    with: |
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: topology.kubernetes.io/zone
              labelSelector:
                matchLabels: {app: web}
  lines: 'podAntiAffinity:'
  result: |
    On six equal nodes the zones get 2-2-2. Each pod lowers the score of its zone, so the next pod
    goes to the emptiest.
  expect:
    pods per zone: 2-2-2
    pending: 0
  compare: true
  links:
  - title: Assigning Pods to Nodes
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/
try: |
  Press **Edit the YAML** and choose the cluster **Two uneven zones**. Are the zones still even?
