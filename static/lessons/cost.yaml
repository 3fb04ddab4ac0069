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
- title: As wide as it goes
  text: |
    `MostAllocated` makes the scheduler fill nodes, so that an autoscaler can remove the empty
    ones. A host constraint with `maxSkew: 1` does the opposite.
  lines: 'scoringStrategy:'
  result: |
    The constraint wins. Twelve pods keep all six nodes in use, and losing one costs two pods.
  expect:
    nodes used: 6
    most per host: 2
- title: Some slack
  text: |
    Raise `maxSkew` to 3.
  edit:
  - replace: 'maxSkew: 1'
    with: 'maxSkew: 3'
  lines: maxSkew
  result: |
    The scheduler packs each node as far as the constraint allows. Four nodes are in use, and losing
    one costs three pods.
  expect:
    nodes used: 4
    most per host: 3
  compare: true
- title: Packed tight
  text: |
    Raise it to 6.
  edit:
  - replace: 'maxSkew: 3'
    with: 'maxSkew: 6'
  lines: maxSkew
  result: |
    Two nodes do all the work, and losing one costs half of the app. Choose `maxSkew` by the
    loss that you can bear.
  expect:
    nodes used: 2
    most per host: 6
  compare: true
try: |
  Delete two of the empty nodes, as an autoscaler would, then the other two. With no empty node
  to hold the minimum at 0, how many replicas fit on one node?
