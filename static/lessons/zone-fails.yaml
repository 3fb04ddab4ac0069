lesson: 1
title: A zone fails
scenario:
  commands:
  - fail nodes -l topology.kubernetes.io/zone=zone-c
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
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: web}
          - topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: The replacements wait
  text: |
    The pods run 2-2-2 under a hard zone constraint, and zone-c fails.
  light: [zone-c, Pending]
  result: |
    zone-c still counts, with 0 pods, so neither of the other zones may grow. Two replacements
    stay Pending.
  expect:
    pods per zone before commands: 2-2-2
    pods per zone: 2-2-0
    pending: 2
- title: Honor the taints
  text: |
    Kubernetes taints the nodes that it cannot reach. `nodeTaintsPolicy: Honor` leaves such
    nodes out of the count.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'nodeTaintsPolicy: Honor'
  light: [zone-c]
  lines: nodeTaintsPolicy
  result: |
    Only two zones are compared, and all six pods run: 3-3-0.
  expect:
    pods per zone: 3-3-0
    pending: 0
  compare: true
- title: The zone comes back
  text: |
    The nodes of zone-c recover.
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
    - recover nodes -l topology.kubernetes.io/zone=zone-c
  from: last command
  light: [zone-c]
  result: |
    It stays 3-3-0. A constraint is checked only when a pod is placed, and no pod needs placing. The
    next zone to fail would take half of the app.
  expect:
    pods per zone: 3-3-0
    running: 6
try: |
  Open **What if…** and type `deschedule` to make the zones even. Or remove `nodeTaintsPolicy`:
  where do the two waiting pods go when the zone returns?
