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
    `DoNotSchedule` makes a **hard** constraint: a node that would break it is ruled out. Each of
    these eight pods needs four GPUs, so zone-b has room for two.
  light: [zone-b, Pending]
  lines: 'whenUnsatisfiable: DoNotSchedule'
  result: |
    zone-a stops at three, one ahead of zone-b. Three pods stay **Pending**, which means without
    a node, while GPUs stand idle.
  expect:
    pods per zone: 3-2
    pending: 3
- title: A soft constraint only prefers
  text: |
    `ScheduleAnyway` makes a **soft** constraint: it rules out nothing, and gives emptier zones a
    higher score.
  edit:
  - replace: DoNotSchedule
    with: ScheduleAnyway
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    All eight run, 6-2. In a soft constraint `maxSkew` is no limit at all.
  expect:
    pods per zone: 6-2
    pending: 0
  compare: true
- title: A score can be outscored
  text: |
    Now there are three equal zones with room for everything, and the pods also have a
    preference for zone-a.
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
    The scores are added up, and the preference often outweighs the spread. zone-a gets more
    than its share, with no warning from Kubernetes.
  expect:
    pods in zone-a: at least 4
    pending: 0
try: |
  Change `ScheduleAnyway` back to `DoNotSchedule`. What is left of the preference for zone-a?
