lesson: 1
title: Hard or soft
scenario:
  cluster: uneven-zones
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 8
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
              limits: {nvidia.com/gpu: 4}
pages:
- title: A hard constraint forbids
  text: |
    `DoNotSchedule` makes a constraint **hard**: a node is not allowed if the skew would exceed
    `maxSkew`.

    Each of these eight pods needs four GPUs. zone-a has room for eight of them, and zone-b for
    two. How many run?
  light: [zone-b, Pending]
  lines: 'whenUnsatisfiable: DoNotSchedule'
  choices:
  - Four
  - Five
  - All eight
  answer: 2
  result: |
    Five run, 3-2. zone-b is out of GPUs, and one more pod in zone-a would make its skew 2. The
    other three pods are **Pending**: they wait for a node.
  expect:
    pods per zone: 3-2
    pending: 3
- title: A soft constraint only prefers
  text: |
    `ScheduleAnyway` makes a constraint **soft**. It allows every node, and gives a higher score
    to nodes in emptier domains.
  edit:
  - replace: DoNotSchedule
    with: ScheduleAnyway
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    All eight run, 6-2. In a soft constraint, `maxSkew` is not a limit.
  expect:
    pods per zone: 6-2
    pending: 0
  compare: true
- title: Other scores count too
  text: |
    Here three equal zones have room for all the pods. The pods also have **node affinity**, which
    chooses nodes by their labels. This one prefers zone-a.
  scenario:
    cluster: default
  edit:
  - replace: 'replicas: 8'
    with: 'replicas: 6'
  - replace: 'limits: {nvidia.com/gpu: 4}'
    with: 'requests: {cpu: 4, memory: 16Gi}'
  - above: 'topologySpreadConstraints:'
    add: |
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: In
                values: [zone-a]
  light: [zone-a]
  lines: 'affinity:'
  result: |
    The scheduler adds up each node's scores, and the affinity often counts for more than the
    constraint. zone-a gets most of the pods. Kubernetes gives no warning.
  expect:
    pods in zone-a: at least 4
    pending: 0
  links:
  - title: Assigning Pods to Nodes
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/
- title: Guarantee the spread
  text: |
    This app must not lose more than two pods when a zone fails. Change the constraint so that no
    score can make the zones uneven.
  light: [zone-a]
  goal:
    pods per zone: 2-2-2
    hard maxSkew per zone: 1
  hint: |
    The scheduler first removes the nodes that are not allowed, and scores only the rest. Which
    field decides whether a constraint removes nodes?
  solution:
  - replace: ScheduleAnyway
    with: DoNotSchedule
  result: |
    Use a hard constraint when an uneven spread is worse than a Pending pod. Use a soft one when
    every pod must run.
try: |
  Set `replicas: 7`. Which zone gets the extra pod, and why?
