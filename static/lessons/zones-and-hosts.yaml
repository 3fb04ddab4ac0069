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
    A zone constraint does not choose between the nodes of a zone. A second constraint, over
    `kubernetes.io/hostname`, does.
  lines: '- topologyKey: kubernetes.io/hostname'
  result: |
    The hard zone constraint gives 2-2-2. Among the nodes that it allows, the soft host constraint
    prefers an empty one. Each node gets one pod.
  expect:
    pods per zone: 2-2-2
    pods per host: 1-1-1-1-1-1
- title: A node fails
  text: |
    gpu-b1 fails.
  scenario:
    commands:
    - fail node gpu-b1
  light: [gpu-b1, gpu-b2]
  result: |
    One pod of six stops. Its replacement goes to the other node of zone-b, which the soft host
    constraint allows.
  expect:
    fewest running: 5
    running: 6
    pods in gpu-b2: 2
- title: A zone fails
  text: |
    This time all of zone-c fails.
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
  light: [zone-c, Pending]
  result: |
    Two pods stop. The hard zone constraint keeps their replacements Pending until zone-c
    recovers.
  expect:
    fewest running: 4
    running: 4
    pending: 2
- title: Both soft
  text: |
    The same failure, with a soft zone constraint.
  edit:
  - replace: DoNotSchedule
    with: ScheduleAnyway
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    On this even cluster the zones still start at 2-2-2, and now the replacements run. But nothing
    guarantees the even start.
  expect:
    pods per zone before commands: 2-2-2
    running: 6
    pending: 0
  compare: true
try: |
  Make both constraints hard and set `replicas: 12`. How many pods stop when the zone fails?
