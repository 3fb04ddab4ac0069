lesson: 1
title: Scaling from zero and minDomains
scenario:
  nodes: |
    apiVersion: skewlab/v1
    kind: NodeGroup
    metadata:
      name: group-a
    spec:
      minSize: 0
      maxSize: 4
      template:
        metadata:
          labels: {topology.kubernetes.io/zone: zone-a}
        status:
          allocatable: {cpu: 4, memory: 16Gi, pods: 110}
    ---
    apiVersion: skewlab/v1
    kind: NodeGroup
    metadata:
      name: group-b
    spec:
      minSize: 0
      maxSize: 4
      template:
        metadata:
          labels: {topology.kubernetes.io/zone: zone-b}
        status:
          allocatable: {cpu: 4, memory: 16Gi, pods: 110}
    ---
    apiVersion: skewlab/v1
    kind: NodeGroup
    metadata:
      name: group-c
    spec:
      minSize: 0
      maxSize: 4
      template:
        metadata:
          labels: {topology.kubernetes.io/zone: zone-c}
        status:
          allocatable: {cpu: 4, memory: 16Gi, pods: 110}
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
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 2, memory: 4Gi}
pages:
- title: Make your guess
  text: |
    Each of three zones has a node group, and no nodes yet. A node holds two pods. Six replicas have
    a hard zone constraint. Where does the Cluster Autoscaler add nodes?
  lines: topologySpreadConstraints
  choices:
  - One node in each zone
  - Three nodes in one zone
  - Nowhere, so the pods stay Pending
  answer: 2
  result: |
    All six pods run in one zone. The autoscaler tries one group at a time, with the scheduler's
    filters. A zone without nodes is not a domain, so the first zone is the only one, and its skew is
    always 0.
  expect:
    most per zone: 6
    nodes used: 3
    pending: 0
- title: Ask for three zones
  text: |
    With `minDomains: 3`, the global minimum is 0 until three zones have nodes.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'minDomains: 3'
  lines: minDomains
  result: |
    Now the first zone can take only one pod. The others stay Pending, so the autoscaler grows the
    second group, and then the third. The same three nodes hold 2-2-2.
  expect:
    most per zone: 2
    pods per zone: 2-2-2
    nodes used: 3
  compare: true
  links:
  - title: Pod Topology Spread Constraints
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/topology-spread-constraints/
- title: A soft constraint
  text: |
    The constraint is now `ScheduleAnyway`, which cannot have `minDomains`. Does the autoscaler still
    try to spread the pods?
  edit:
  - remove: 'minDomains: 3'
  - replace: DoNotSchedule
    with: ScheduleAnyway
  lines: whenUnsatisfiable
  choices:
  - Yes, it prefers a new zone
  - No, it fills one zone
  answer: 2
  result: |
    A soft constraint is only a score, and the autoscaler uses no scores. It adds three nodes to one
    group, and the scheduler then has no other zone to prefer.
  expect:
    most per zone: 6
    pending: 0
try: |
  Go back a page, and set `maxSize` of group-a to 0 in the Nodes tab. How many pods can run?
