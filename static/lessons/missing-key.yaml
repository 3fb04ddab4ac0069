lesson: 1
title: A key that no node has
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
          topologySpreadConstraints:
          - topologyKey: zone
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
    This hard constraint spreads over the label `zone`. The nodes have only
    `topology.kubernetes.io/zone`. What happens?
  lines: topologyKey
  choices:
  - The constraint is ignored and the pods run
  - Every pod is Pending
  - The API server refuses the manifest
  answer: 2
  result: |
    Every pod is Pending. A hard constraint rules out each node that lacks its key, and here that is
    all of them.
  expect:
    pending: 6
    event: missing required label
- title: And if the constraint is soft?
  text: |
    The same slip, with `ScheduleAnyway`.
  edit:
  - replace: DoNotSchedule
    with: ScheduleAnyway
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    The pods run, but the constraint gives every node the same score. It also turns off the built-in
    defaults, so there is less spreading than with no constraint.
  expect:
    pending: 0
    running: 6
  compare: true
try: |
  Correct the key, and watch the zones get their counts back.
