lesson: 1
title: Too many constraints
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
          - topologyKey: topology.kubernetes.io/region
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: web}
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: web}
          - topologyKey: topology.kubernetes.io/rack
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: web}
          - topologyKey: kubernetes.io/hostname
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
- title: Four hard constraints
  text: |
    These pods have hard constraints over region, zone, rack and host. A node must pass all four.
  lines: 'topologySpreadConstraints:'
  result: |
    The zones are alike, so all six pods run. The region constraint does nothing, because there is
    only one region.
  expect:
    pods per host: 1-1-1-1-1-1
    pods per region: 6
    pending: 0
- title: Two that conflict
  text: |
    Only the zone and host constraints remain. This cluster has two nodes in zone-a and one in
    zone-b.
  scenario:
    nodes: |
      apiVersion: v1
      kind: Node
      metadata:
        name: node-a1
        labels:
          kubernetes.io/hostname: node-a1
          topology.kubernetes.io/zone: zone-a
      status:
        allocatable: {cpu: 64, memory: 256Gi, pods: 110}
      ---
      apiVersion: v1
      kind: Node
      metadata:
        name: node-a2
        labels:
          kubernetes.io/hostname: node-a2
          topology.kubernetes.io/zone: zone-a
      status:
        allocatable: {cpu: 64, memory: 256Gi, pods: 110}
      ---
      apiVersion: v1
      kind: Node
      metadata:
        name: node-b1
        labels:
          kubernetes.io/hostname: node-b1
          topology.kubernetes.io/zone: zone-b
      status:
        allocatable: {cpu: 64, memory: 256Gi, pods: 110}
  edit:
  - remove: '- topologyKey: topology.kubernetes.io/region'
  - remove: '- topologyKey: topology.kubernetes.io/rack'
  light: [node-b1, Pending]
  result: |
    The zones stop at 3-2. The zone constraint allows only zone-b. The host constraint does not
    allow node-b1, because its skew would be 2. The sixth pod stays Pending, although every node
    has room.
  expect:
    pods per zone: 3-2
    pending: 1
- title: One hard constraint, the rest soft
  text: |
    The zone constraint matters most, so it stays hard. The host constraint is now soft.
  edit:
  - replace: |
      topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: DoNotSchedule
    with: |
      topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    All six run, and the zones are even at 3-3.
  expect:
    pods per zone: 3-3
    pending: 0
  compare: true
try: |
  Go back a page and drag a second node into zone-b. Do all six pods run now?
