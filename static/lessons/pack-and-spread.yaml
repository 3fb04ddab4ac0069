lesson: 1
title: Pack a group and spread the groups
scenario:
  cluster: 3x2x4
  manifests: |
    apiVersion: leaderworkerset.x-k8s.io/v1
    kind: LeaderWorkerSet
    metadata:
      name: llm
    spec:
      replicas: 2
      leaderWorkerTemplate:
        size: 4
        workerTemplate:
          spec:
            containers:
            - name: model
              image: model:1.0
              resources:
                limits: {nvidia.com/gpu: 8}
pages:
- title: Two servers of four nodes
  text: |
    This model needs four nodes. A LeaderWorkerSet runs it as a **group** of one leader and three
    workers, and a group serves only while all four pods run. There are two groups.

    zone-a fails. How many groups still serve?
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-a
  choices: [Both, One, None]
  answer: 3
  light: [zone-a]
  lines: 'size: 4'
  result: |
    The scheduler knows nothing of groups, and by default it spreads the workers of each over the
    zones. So each group had a pod in zone-a. Spreading the pods made both groups depend on every zone.
  expect:
    groups running before commands: 2
    groups running: 0
  links:
  - title: LeaderWorkerSet
    url: https://lws.sigs.k8s.io/
- title: Pack each group into a rack
  text: |
    With **exclusive topology**, each leader takes a rack that no other group has, and its workers
    follow it there. The pods of a group are now close together, and fail together.
  scenario:
    commands: []
  edit:
  - below: 'name: llm'
    add: |
      annotations:
        leaderworkerset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/rack
  lines: annotations
  result: |
    Each group fills one rack. The two racks are in different zones, but only because the
    scheduler's default constraints prefer that.
  expect:
    most per rack: 4
    most per zone: 4
    groups running: 2
- title: A preference puts both in one zone
  text: |
    The team has reserved GPUs in zone-a, and adds a preference for it.
  edit:
  - above: 'containers:'
    add: |
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - {key: topology.kubernetes.io/zone, operator: In, values: [zone-a]}
  lines: 'affinity:'
  light: [zone-a]
  compare: true
  result: |
    The preference outweighs the default constraints. Exclusive topology keeps the groups in different
    racks, and says nothing of zones.
  expect:
    most per zone: 8
- title: Spread the leaders
  text: |
    Keep each group in one rack, and put the two groups in different zones. Workers follow their
    leader, so it is enough to spread the leaders.
  goal:
    groups running: 2
    most per zone: 4
    pods per rack: 4-4-0-0-0-0
    hard maxSkew per zone of leaderworkerset.sigs.k8s.io/worker-index=0: 1
  hint: |
    Add a hard zone constraint that selects only leaders. They have the label
    `leaderworkerset.sigs.k8s.io/worker-index: "0"`.
  solution:
  - above: 'containers:'
    add: |
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels:
            leaderworkerset.sigs.k8s.io/name: llm
            leaderworkerset.sigs.k8s.io/worker-index: "0"
  result: |
    The constraint counts one pod of each group, so it spreads groups. One group still uses the reserved
    GPUs, and the loss of any zone leaves a whole group.
try: |
  Set `size: 5`. A leader takes a rack without asking whether its workers fit there.
