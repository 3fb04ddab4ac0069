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
    The zones get 2-2-2, so the two pods of zone-a share a node.
  expect:
    pods per zone: 2-2-2
    pods in node-a1: 2
- title: Scale to three
  text: |
    The scheduler does not choose which pods to remove. The Deployment's ReplicaSet does, and it
    starts with pods that share a node.
  scenario:
    commands:
    - kubectl scale deployment/web --replicas=3
  light: [zone-a]
  result: |
    It removes both pods of zone-a. The skew is now 2, which exceeds `maxSkew`, and Kubernetes
    does not report it.
  expect:
    pods per zone: 2-1-0
    pods in zone-a: 0
- title: The descheduler fixes it
  text: |
    The **descheduler** is an add-on that evicts pods from the fullest domains. The scheduler then
    places their replacements under the constraint.
  scenario:
    commands:
    - kubectl scale deployment/web --replicas=3
    - deschedule
  from: last command
  light: [zone-a]
  result: |
    After one eviction the zones have 1-1-1.
  expect:
    pods per zone: 1-1-1
  compare: true
try: |
  Go back a page and scale up to 6 again. Do the zones become even without a descheduler?
