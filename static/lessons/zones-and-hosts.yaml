lesson: 1
title: Zones and hosts together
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
- title: Two constraints
  text: |
    A zone constraint does not care which node of a zone a pod gets. A second constraint, over
    `kubernetes.io/hostname`, makes each node a domain of its own.
  lines: '- topologyKey: kubernetes.io/hostname'
  result: |
    The hard constraint gives 2-2-2. Within it, the soft constraint picks the empty node: one pod
    on each.
  expect:
    pods per zone: 2-2-2
    pods per host: 1-1-1-1-1-1
- title: Lose a node
  text: |
    gpu-b1 fails.
  scenario:
    commands:
    - fail node gpu-b1
  light: [gpu-b1, gpu-b2]
  result: |
    That costs one pod of six. Its replacement goes to the other node in zone-b, which the soft
    constraint allows.
  expect:
    fewest running: 5
    running: 6
    pods in gpu-b2: 2
- title: Lose a zone
  text: |
    This time all of zone-c fails.
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
  light: [zone-c, Pending]
  result: |
    That costs two pods. The hard constraint keeps their replacements Pending until the zone is
    back.
  expect:
    fewest running: 4
    running: 4
    pending: 2
- title: Both soft
  text: |
    Make the zone constraint soft as well.
  edit:
  - replace: DoNotSchedule
    with: ScheduleAnyway
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    On this even cluster the pods still start 2-2-2, and now the lost two are replaced. You give
    up the guarantee and gain the recovery.
  expect:
    pods per zone before commands: 2-2-2
    running: 6
    pending: 0
  compare: true
try: |
  Make both constraints hard and set `replicas: 12`. How many pods does the loss of the zone cost
  now?
