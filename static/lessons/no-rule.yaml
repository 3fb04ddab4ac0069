lesson: 1
title: With no constraint at all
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
- title: One roomy node
  text: |
    This Deployment has no spread constraint. Kubernetes then applies two weak preferences of its
    own, for hosts and for zones. It also prefers nodes with room to spare.
  light: [big]
  result: |
    Room wins: the big node collects four of the six pods.
  expect:
    pods in big: 4
    pods per zone: 4-1-1
- title: The big node fails
  text: |
    Every pod on it stops at once.
  scenario:
    commands:
    - fail node big
  light: [big]
  result: |
    Only two pods keep serving until Kubernetes replaces the others, about six minutes later.
  expect:
    fewest running: 2
- title: Add a constraint
  text: |
    The same failure, with a zone constraint in the manifest.
  edit:
  - above: 'containers:'
    add: |
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: web}
  lines: 'topologySpreadConstraints:'
  result: |
    The pods start 2-2-2, so four keep serving. A default is a preference; a constraint of your
    own is a promise.
  expect:
    pods per zone before commands: 2-2-2
    fewest running: 4
  compare: true
try: |
  Go back to the first page, step to a pod that goes to the big node, and read its scores under
  **Show the working**. Which score outweighs the spread?
