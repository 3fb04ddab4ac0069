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
    Six pods run 2-2-2 under a hard zone constraint. Then zone-c fails.
  light: [zone-c, Pending]
  result: |
    zone-c is still a domain, so the global minimum is now 0. A third pod in another zone would
    make its skew 3. Both replacements stay Pending.
  expect:
    pods per zone before commands: 2-2-2
    pods per zone: 2-2-0
    pending: 2
- title: Honor the taints
  text: |
    Kubernetes taints the nodes that it cannot reach. So `nodeTaintsPolicy: Honor` leaves the
    failed nodes out of the count.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'nodeTaintsPolicy: Honor'
  light: [zone-c]
  lines: nodeTaintsPolicy
  result: |
    Only two zones are domains now, and all six pods run: 3-3-0.
  expect:
    pods per zone: 3-3-0
    pending: 0
  compare: true
- title: The zone comes back
  text: |
    The nodes of zone-c recover. The constraint is still hard, with `maxSkew: 1`. What happens to
    the pods?
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
    - recover nodes -l topology.kubernetes.io/zone=zone-c
  from: last command
  light: [zone-c]
  choices:
  - Two move back to zone-c
  - They stay where they are
  answer: 2
  result: |
    The zones stay 3-3-0. The scheduler checks a constraint only when it places a pod, and never
    moves one. If zone-a fails now, half of the pods stop.
  expect:
    pods per zone: 3-3-0
    running: 6
  links:
  - title: Running in multiple zones
    url: https://kubernetes.io/docs/setup/best-practices/multiple-zones/
- title: Prepare for the next failure
  text: |
    These nine replicas have no constraint, and zone-b will fail. Write a hard constraint that
    guarantees an even start and still allows the replacements to run.
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-b
  edit:
  - remove: 'topologySpreadConstraints:'
  - replace: 'replicas: 6'
    with: 'replicas: 9'
  light: [zone-b]
  goal:
    pods per zone before commands: 3-3-3
    running: 9
    hard maxSkew per zone: 1
  hint: |
    Add `topologySpreadConstraints` beside `containers`, with the key
    `topology.kubernetes.io/zone`. It needs the four usual fields, and one for taints.
  solution:
  - above: 'containers:'
    add: |
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        labelSelector:
          matchLabels: {app: web}
  result: |
    The failure stops a third of the pods, and their replacements run in the other zones.
try: |
  Open **What if…** and type `recover nodes --all`, then `deschedule`. The descheduler is an
  add-on that removes pods from the fullest domains. Where do their replacements go?
