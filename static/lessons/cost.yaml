lesson: 1
title: Cost against availability
scenario:
  manifests: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: MostAllocated
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 12
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          topologySpreadConstraints:
          - topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 12, memory: 128Gi}
pages:
- title: Every node in use
  text: |
    `MostAllocated` makes the scheduler fill nodes, so that an autoscaler can remove the empty
    ones. A host constraint with `maxSkew: 1` does the opposite.
  lines: 'scoringStrategy:'
  result: |
    A hard constraint comes before any score. Twelve pods keep all six nodes in use, and a node
    failure stops two pods.
  expect:
    nodes used: 6
    most per host: 2
  links:
  - title: Resource Bin Packing
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/resource-bin-packing/
- title: A larger maxSkew
  text: |
    The same pods, with `maxSkew: 3`.
  edit:
  - replace: 'maxSkew: 1'
    with: 'maxSkew: 3'
  lines: maxSkew
  result: |
    The scheduler fills each node until one more pod would exceed `maxSkew`. Four nodes are in
    use, and a node failure stops three pods.
  expect:
    nodes used: 4
    most per host: 3
  compare: true
- title: Two full nodes
  text: |
    The same pods, with `maxSkew: 6`.
  edit:
  - replace: 'maxSkew: 3'
    with: 'maxSkew: 6'
  lines: maxSkew
  result: |
    Two nodes run all the pods, and a node failure stops half of them. Choose `maxSkew` by how
    many pods you can afford to lose.
  expect:
    nodes used: 2
    most per host: 6
  compare: true
try: |
  Delete two of the empty nodes, as an autoscaler would, then the other two. With no empty node,
  the global minimum is above 0. How many replicas can one node get?
