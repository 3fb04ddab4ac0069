lesson: 1
title: A zone constraint with one zone
scenario:
  cluster: one-zone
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
    Four replicas have a hard zone constraint, and every node is in zone-a. How many run?
  light: [zone-a]
  choices:
  - None
  - One
  - All four
  answer: 3
  result: |
    All four. The only zone also has the global minimum, so its skew never exceeds `maxSkew`. The
    constraint protects nothing here.
  expect:
    running: 4
    pending: 0
- title: When it does block pods
  text: |
    The same constraint, with `minDomains: 2`.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'minDomains: 2'
  light: [Pending]
  lines: minDomains
  result: |
    With too few domains, the global minimum is taken as 0, and only one pod runs. Pods would also
    be Pending if the nodes had no zone label.
  expect:
    running: 1
    pending: 3
  compare: true
try: |
  Set `minDomains: 1`, and then raise `maxSkew` with `minDomains: 2`. What decides how many pods
  run?
