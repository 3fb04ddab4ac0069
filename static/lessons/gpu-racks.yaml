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
    The nodes of a rack share power and a switch, so they fail together. Any node label can be a
    `topologyKey`. Kubernetes has no standard one for racks: you label the nodes yourself.
  light: [rack-a1, rack-a2, rack-b1, rack-b2, rack-c1, rack-c2]
  lines: topologyKey
  result: |
    Six model servers, of four GPUs each, land one to a rack.
  expect:
    pods per rack: 1-1-1-1-1-1
- title: Ship a new model
  text: |
    `matchLabelKeys` makes the constraint count each version's pods alone.
  scenario:
    commands:
    - kubectl set image deployment/inference inference=inference:2.0
  lines: matchLabelKeys
  result: |
    After the rollout there is again one server in each rack.
  expect:
    pods per rack: 1-1-1-1-1-1
    stuck commands: 0
- title: Names that repeat
  text: |
    Suppose that each zone calls its racks `rack-1` and `rack-2`. These commands relabel the
    nodes so, and restart the pods.
  scenario:
    commands:
    - kubectl label nodes -l 'topology.kubernetes.io/rack in (rack-a1,rack-b1,rack-c1)' topology.kubernetes.io/rack=rack-1 --overwrite
    - kubectl label nodes -l 'topology.kubernetes.io/rack in (rack-a2,rack-b2,rack-c2)' topology.kubernetes.io/rack=rack-2 --overwrite
    - kubectl rollout restart deployment/inference
  light: [rack-1]
  result: |
    A domain is a label value and nothing more. The scheduler now sees two racks, not six, and
    3-3 satisfies it even if servers share a real rack. Put the zone in each rack's name.
  expect:
    pods per rack: 3-3
try: |
  Go back to the first page and set `replicas: 24`, which takes every GPU. Can a rollout still
  finish?
