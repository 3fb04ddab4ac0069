lesson: 1
title: Karpenter and spread
scenario:
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: llm
    spec:
      replicas: 6
      selector:
        matchLabels: {app: llm}
      template:
        metadata:
          labels: {app: llm}
        spec:
          containers:
          - name: llm
            image: llm:1.0
            resources:
              limits: {nvidia.com/gpu: 1}
    ---
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: gpu
    spec:
      template:
        spec:
          requirements:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [zone-a, zone-b, zone-c]
    ---
    apiVersion: skewlab/v1
    kind: InstanceType
    metadata:
      name: eight-gpus
    spec:
      capacity: {cpu: 96, memory: 384Gi, pods: 110, nvidia.com/gpu: 8}
      offerings:
      - {zone: zone-a, price: 8}
      - {zone: zone-b, price: 8}
    ---
    apiVersion: skewlab/v1
    kind: InstanceType
    metadata:
      name: one-gpu
    spec:
      capacity: {cpu: 8, memory: 32Gi, pods: 110, nvidia.com/gpu: 1}
      offerings:
      - {zone: zone-a, price: 1.5}
      - {zone: zone-b, price: 1.5}
      - {zone: zone-c, price: 1.5}
pages:
- title: Karpenter packs
  text: |
    The cluster has no nodes. Six pods each need a GPU, and a NodePool may launch machines with
    one GPU or with eight.
  result: |
    Karpenter fills a planned node while any instance type can hold the pods. It launches one
    large node, so one failure stops all six pods.
  expect:
    nodes used: 1
    pending: 0
- title: Make your guess
  text: |
    Now the pods have a hard zone constraint, and zone-c sells only the small machine. With no
    nodes, the scheduler knows no zones. Where do the pods run?
  edit:
  - above: 'containers:'
    add: |
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: llm}
  lines: topologySpreadConstraints
  choices:
  - On one node, since one zone has no skew
  - In all three zones
  - Nowhere, since no zone exists
  answer: 2
  result: |
    The zones get 2-2-2. Karpenter has its own spread logic, which counts every zone that the
    NodePool allows, with or without nodes.
  expect:
    pods per zone: 2-2-2
    pending: 0
  links:
  - title: Scheduling in Karpenter
    url: https://karpenter.sh/docs/concepts/scheduling/
- title: A zone without the machine
  text: |
    The model grows, and each pod needs eight GPUs. Only zone-a and zone-b sell such a machine.
  edit:
  - replace: 'limits: {nvidia.com/gpu: 1}'
    with: 'limits: {nvidia.com/gpu: 8}'
  lines: 'limits:'
  light: [Pending]
  result: |
    Two pods run and four are Pending. Karpenter still counts zone-c, with 0 pods. A second pod in
    another zone would exceed maxSkew, so it launches nothing more.
  expect:
    running: 2
    pending: 4
- title: Run all six
  text: |
    Make all six pods run, in two zones, and keep the constraint hard.
  hint: |
    Karpenter takes the minimum over the zones that the pod's required node affinity allows.
  goal:
    pending: 0
    pods per zone: 3-3
    hard maxSkew per zone: 1
  solution:
  - above: 'containers:'
    add: |
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: topology.kubernetes.io/zone, operator: In, values: [zone-a, zone-b]}
  result: |
    Without zone-c the minimum can rise, and each of the other zones gets three pods. Taking zone-c
    out of the NodePool works too, but only while no other pool allows it.
try: |
  Type `exhaust zone-b`, then `scale deploy/llm --replicas=10`. How many nodes are launched?
