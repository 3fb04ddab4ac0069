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
    The `topologyKey` of this hard constraint is `zone`. The nodes' label is
    `topology.kubernetes.io/zone`. What happens?
  lines: topologyKey
  choices:
  - The constraint is ignored and the pods run
  - Every pod is Pending
  - The API server refuses the manifest
  answer: 2
  result: |
    Every pod is Pending. A hard constraint does not allow a node without its label, and no node
    has this one.
  expect:
    pending: 6
    event: missing required label
- title: And if the constraint is soft?
  text: |
    The same mistake, with `ScheduleAnyway`.
  edit:
  - replace: DoNotSchedule
    with: ScheduleAnyway
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    The pods run, but the constraint gives every node the same score. It also turns off the
    default constraints, so the pods are spread less than with no constraint.
  expect:
    pending: 0
    running: 6
  compare: true
try: |
  Correct the key. How many pods does each zone get?
