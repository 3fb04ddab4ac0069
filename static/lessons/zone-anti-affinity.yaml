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
    Six replicas have required anti-affinity to each other, by zone. There are three zones.
    Where do they land?
  lines: 'podAntiAffinity:'
  choices:
  - 2-2-2
  - Unevenly, such as 4-1-1
  - 1-1-1, and three are Pending
  answer: 3
  result: |
    1-1-1, and three are Pending. Required anti-affinity allows one pod in a domain, and never a
    second.
  expect:
    pods per zone: 1-1-1
    pending: 3
- title: And if it is only preferred?
  text: |
    The same wish, as a preference.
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
    On six equal nodes it gives 2-2-2. Each pod in a zone lowers that zone's score, so the
    emptiest wins.
  expect:
    pods per zone: 2-2-2
    pending: 0
  compare: true
try: |
  Press **Edit the YAML** and choose the cluster **Two uneven zones**. Does the preference still
  keep the zones level?
