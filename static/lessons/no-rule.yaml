lesson: 1
title: Why pods pile up
scenario:
  nodes: |
    apiVersion: v1
    kind: Node
    metadata:
      name: big
      labels:
        kubernetes.io/hostname: big
        topology.kubernetes.io/zone: zone-a
    status:
      allocatable: {cpu: 64, memory: 256Gi, pods: 110}
    ---
    apiVersion: v1
    kind: Node
    metadata:
      name: small-1
      labels:
        kubernetes.io/hostname: small-1
        topology.kubernetes.io/zone: zone-b
    status:
      allocatable: {cpu: 2, memory: 4Gi, pods: 110}
    ---
    apiVersion: v1
    kind: Node
    metadata:
      name: small-2
      labels:
        kubernetes.io/hostname: small-2
        topology.kubernetes.io/zone: zone-c
    status:
      allocatable: {cpu: 2, memory: 4Gi, pods: 110}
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
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 1, memory: 2Gi}
pages:
- title: Where do six pods go?
  text: |
    The **scheduler** chooses a node for each new pod. This cluster has one big node and two small
    ones. Each is in its own **zone**, a group of nodes that can fail together.

    This Deployment asks for six pods, and does not say where. Where do they go?
  light: [big]
  choices:
  - Two on each node
  - Most on the big node
  - All on the big node
  answer: 2
  result: |
    The zones get 4-1-1. By default the scheduler prefers to spread pods, but it also prefers
    nodes with more free CPU and memory. Here the free room counts for more.
  expect:
    pods in big: 4
    pods per zone: 4-1-1
  links:
  - title: Kubernetes Scheduler
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/kube-scheduler/
- title: The big node fails
  text: |
    Every pod on it stops at once.
  scenario:
    commands:
    - fail node big
  light: [big]
  result: |
    Only two of the six pods keep running. Kubernetes waits about six minutes before it replaces
    the others.
  expect:
    fewest running: 2
- title: Limit the loss
  text: |
    The manifest now has a **topology spread constraint**, which limits how uneven the zones may
    be. Its `maxSkew: 3` still allows zone-a three more pods than another zone.

    Change that number, so that four pods keep running when the big node fails.
  edit:
  - above: 'containers:'
    add: |
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 3
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: web}
  lines: maxSkew
  goal:
    fewest running: at least 4
    hard maxSkew per zone: at most 3
  hint: |
    No zone may have more than two of the six pods. Try a smaller `maxSkew`.
  solution:
  - replace: 'maxSkew: 3'
    with: 'maxSkew: 1'
  result: |
    Each zone starts with two pods, so the failure stops only two. The next lesson explains each
    line of the constraint.
try: |
  Try `maxSkew: 2`. How many pods does the big node get?
