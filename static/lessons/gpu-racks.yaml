lesson: 1
title: GPU inference across racks
scenario:
  cluster: 3x2x2
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: inference
    spec:
      replicas: 6
      selector:
        matchLabels: {app: inference}
      template:
        metadata:
          labels: {app: inference}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/rack
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            matchLabelKeys: [pod-template-hash]
            labelSelector:
              matchLabels: {app: inference}
          containers:
          - name: inference
            image: inference:1.0
            resources:
              limits: {nvidia.com/gpu: 4}
pages:
- title: A rack is a domain too
  text: |
    The nodes of a **rack** share power and a network switch, so they can fail together. Any node
    label can be a `topologyKey`. Kubernetes has no standard label for racks, so you add one
    yourself.
  light: [rack-a1, rack-a2, rack-b1, rack-b2, rack-c1, rack-c2]
  lines: topologyKey
  result: |
    Six model servers need four GPUs each. Every rack gets one.
  expect:
    pods per rack: 1-1-1-1-1-1
  links:
  - title: Schedule GPUs
    url: https://kubernetes.io/docs/tasks/manage-gpus/scheduling-gpus/
- title: Roll out a new model
  text: |
    With `matchLabelKeys`, the constraint counts each revision's pods alone.
  scenario:
    commands:
    - kubectl set image deployment/inference inference=inference:2.0
  lines: matchLabelKeys
  result: |
    After the rollout, every rack has one pod again.
  expect:
    pods per rack: 1-1-1-1-1-1
    stuck commands: 0
- title: Rack names that repeat
  text: |
    Suppose that each of the three zones calls its racks `rack-1` and `rack-2`. The nodes get
    those labels, and the pods are restarted. How many domains does the constraint have now?
  scenario:
    commands:
    - kubectl label nodes -l 'topology.kubernetes.io/rack in (rack-a1,rack-b1,rack-c1)' topology.kubernetes.io/rack=rack-1 --overwrite
    - kubectl label nodes -l 'topology.kubernetes.io/rack in (rack-a2,rack-b2,rack-c2)' topology.kubernetes.io/rack=rack-2 --overwrite
    - kubectl rollout restart deployment/inference
  choices:
  - Two
  - Three
  - Six
  answer: 1
  result: |
    Two. A domain is only a label value. 3-3 satisfies the constraint, even if several pods share
    one real rack. To avoid this, put the zone in each rack's name.
  expect:
    pods per rack: 3-3
- title: Add a second constraint
  text: |
    You cannot rename these racks, and the rack constraint no longer guarantees anything about
    zones. A pod can have several constraints, and a node must pass every hard one.

    Add a constraint that guarantees two pods in each zone after the rollout.
  goal:
    pods per zone: 2-2-2
    stuck commands: 0
    hard maxSkew per zone: 1
    hard maxSkew per rack: 1
  hint: |
    Copy the rack constraint as a second item of the list, and change its key to
    `topology.kubernetes.io/zone`.
  solution:
  - above: '- topologyKey: topology.kubernetes.io/rack'
    add: |
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        matchLabelKeys: [pod-template-hash]
        labelSelector:
          matchLabels: {app: inference}
  result: |
    A zone failure now stops only two pods. Those two may still share a real rack: only unique
    rack names prevent that.
try: |
  Go back to the first page and set `replicas: 24`, which uses every GPU. Can a rollout still
  finish?
