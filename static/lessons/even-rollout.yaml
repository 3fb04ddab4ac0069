lesson: 1
title: An even rollout, every time
scenario:
  cluster: 3x1x1
  seed: 1
  commands:
  - kubectl rollout restart deployment/web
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
- title: Your task
  text: |
    This rollout can end with a zone empty. Make it end 1-1-1 on every seed, with three pods
    serving throughout.
  goal:
    pods per zone: 1-1-1
    fewest running: at least 3
    stuck commands: 0
    hard maxSkew per zone: 1
  hint: |
    The constraint counts the old version's pods along with the new. One label tells the versions
    apart.
  solution:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'matchLabelKeys: [pod-template-hash]'
  result: |
    `matchLabelKeys: [pod-template-hash]` spreads each version by itself.
try: |
  Take your fix out and set `maxSurge: 0` with `maxUnavailable: 1` instead. Which part of the
  goal does that miss?
