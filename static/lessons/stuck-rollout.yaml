lesson: 1
title: Free the stuck rollout
scenario:
  cluster: 3x1x1
  commands:
  - kubectl set image deployment/web web=web:2.0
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
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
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
    These pods must never share a node, and the rollout is stuck. Make it finish, with at least
    two pods running at all times. Keep the required anti-affinity.
  goal:
    stuck commands: 0
    running: 3
    fewest running: at least 2
    anti-affinity per host: required
  hint: |
    The rollout starts a new pod before it stops an old one. A Deployment's `strategy` can change
    that order.
  solution:
  - below: 'replicas: 3'
    add: |
      strategy:
        rollingUpdate:
          maxSurge: 0
          maxUnavailable: 1
  result: |
    With `maxUnavailable: 1`, an old pod may stop first. Its node is then allowed for a new pod.
  links:
  - title: Deployments
    url: https://kubernetes.io/docs/concepts/workloads/controllers/deployment/
try: |
  Remove your fix and drag in a fourth node. How many pods keep running during the rollout then?
