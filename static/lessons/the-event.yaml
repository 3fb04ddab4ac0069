lesson: 1
title: What the event says
scenario:
  cluster: 2x1x1
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 4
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
    A hard constraint will leave two of these pods Pending. Which words will be in their
    FailedScheduling event?
  light: [Pending]
  choices:
  - '`doesn''t satisfy spread constraint`'
  - '`didn''t match pod topology spread constraints`'
  - '`maxSkew exceeded in zone-a`'
  answer: 2
  result: |
    The event gives the number of nodes for each reason. It does not name the constraint or the
    domain. To find them, count the pods in each domain.
  expect:
    pending: 2
    event: node(s) didn't match pod topology spread constraints
try: |
  Open **What if…** and type `kubectl get events`. Then misspell the `topologyKey`: what does the
  event add?
