lesson: 1
title: Drains and disruption budgets
scenario:
  commands:
  - kubectl drain -l topology.kubernetes.io/zone=zone-c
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
            whenUnsatisfiable: ScheduleAnyway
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
- title: A drain with no budget
  text: |
    `kubectl drain` empties nodes for maintenance. Here it drains both nodes of zone-c.
  light: [zone-c]
  result: |
    It does not wait for replacements to be ready, so two pods are down at once.
  expect:
    fewest running: 4
    running: 6
- title: A budget sets the pace
  text: |
    A PodDisruptionBudget with `minAvailable: 5` refuses any eviction that would leave fewer
    than five pods ready.
  edit:
  - above: 'apiVersion: apps/v1'
    add: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: web
      spec:
        minAvailable: 5
        selector:
          matchLabels: {app: web}
      ---
  lines: minAvailable
  result: |
    The drain waits for the first replacement before it takes the second pod, and then finishes.
  expect:
    fewest running: 5
    stuck commands: 0
  compare: true
- title: Deadlock
  text: |
    Now make the zone constraint hard.
  edit:
  - replace: |
      topologyKey: topology.kubernetes.io/zone
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
    with: |
      topologyKey: topology.kubernetes.io/zone
      maxSkew: 1
      whenUnsatisfiable: DoNotSchedule
  light: [zone-c, Pending]
  lines: 'whenUnsatisfiable: DoNotSchedule'
  result: |
    The first replacement fits only in zone-c, which is closed for the drain. The budget waits
    for that pod, and the drain waits for the budget. For ever.
  expect:
    stuck commands: 1
    pending: 1
- title: Break the circle
  text: |
    A drained node is tainted as unschedulable, so `nodeTaintsPolicy: Honor` takes zone-c out of
    the count.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'nodeTaintsPolicy: Honor'
  lines: nodeTaintsPolicy
  result: |
    The replacements run elsewhere, and the drain goes through.
  expect:
    stuck commands: 0
    pending: 0
    fewest running: 5
  compare: true
- title: A crash asks nobody
  text: |
    The same budget, but zone-c fails instead of being drained.
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
  light: [zone-c]
  lines: minAvailable
  result: |
    Two pods go at once. A budget limits evictions, and does nothing in a crash. Only the spread
    limits that loss.
  expect:
    fewest running: 4
try: |
  Go back a page and set `minAvailable: 6`. Can any drain finish now?
