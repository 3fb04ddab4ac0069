lesson: 1
title: Scaling down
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
      name: node-b1
      labels:
        kubernetes.io/hostname: node-b1
        topology.kubernetes.io/zone: zone-b
    status:
      allocatable: {cpu: 64, memory: 256Gi, pods: 110}
    ---
    apiVersion: v1
    kind: Node
    metadata:
      name: node-b2
      labels:
        kubernetes.io/hostname: node-b2
        topology.kubernetes.io/zone: zone-b
    status:
      allocatable: {cpu: 64, memory: 256Gi, pods: 110}
    ---
    apiVersion: v1
    kind: Node
    metadata:
      name: node-c1
      labels:
        kubernetes.io/hostname: node-c1
        topology.kubernetes.io/zone: zone-c
    status:
      allocatable: {cpu: 64, memory: 256Gi, pods: 110}
    ---
    apiVersion: v1
    kind: Node
    metadata:
      name: node-c2
      labels:
        kubernetes.io/hostname: node-c2
        topology.kubernetes.io/zone: zone-c
    status:
      allocatable: {cpu: 64, memory: 256Gi, pods: 110}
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
- title: Six pods on five nodes
  text: |
    zone-a has one node, and the other zones have two each.
  light: [node-a1]
  result: |
    The zones are even at 2-2-2, so the two pods of zone-a share a node.
  expect:
    pods per zone: 2-2-2
    pods in node-a1: 2
- title: Scale to three
  text: |
    The scheduler has no say in which pods go. The ReplicaSet chooses, and it starts with the
    pods that share a node.
  scenario:
    commands:
    - kubectl scale deployment/web --replicas=3
  light: [zone-a]
  result: |
    It takes both pods of zone-a, and leaves 2-1-0. The hard constraint is broken, and nothing
    reports it.
  expect:
    pods per zone: 2-1-0
    pods in zone-a: 0
- title: The descheduler repairs it
  text: |
    The descheduler is an add-on that evicts pods from crowded domains. The scheduler then
    places their replacements under the constraint.
  scenario:
    commands:
    - kubectl scale deployment/web --replicas=3
    - deschedule
  from: last command
  light: [zone-a]
  result: |
    One eviction brings it to 1-1-1.
  expect:
    pods per zone: 1-1-1
  compare: true
try: |
  Go back a page and scale up to 6 again. Does growing repair the spread without a descheduler?
