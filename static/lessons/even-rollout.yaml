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
    This rollout can end with an empty zone. Make it end 1-1-1 on every seed, with three pods
    running at all times.
  goal:
    pods per zone: 1-1-1
    fewest running: at least 3
    stuck commands: 0
    hard maxSkew per zone: 1
  hint: |
    The constraint counts the pods of the old revision and the new one together. One label has a
    different value in each revision.
  solution:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'matchLabelKeys: [pod-template-hash]'
  result: |
    With `matchLabelKeys: [pod-template-hash]`, each revision is counted alone.
try: |
  Remove your fix, and set `maxSurge: 0` with `maxUnavailable: 1` instead. Which part of the goal
  is not met?
