lesson: 1
title: Your first spread constraint
scenario:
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
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Where to spread
  text: |
    A spread constraint keeps the pods of an app apart, so that one failure cannot take them all.

    `topologyKey` names a node label. Nodes with the same value form one **domain**. Here the
    domains are three zones.
  light: [zone-a, zone-b, zone-c]
  lines: topologyKey
  result: |
    Six pods land 2-2-2: two in each zone.
  expect:
    pods per zone: 2-2-2
- title: The sum behind each choice
  text: |
    `maxSkew` is how far a zone may get ahead of the emptiest one. For each zone the scheduler
    works out: **pods here + this pod − the minimum**.
  step: 2
  lines: maxSkew
  result: |
    This is the second pod. In the zone that has the first, the sum is 1 + 1 − 0 = 2. That is
    more than `maxSkew`, so its nodes are ruled out.
  expect:
    pods per zone: 1-1-0
- title: Which pods count
  text: |
    `labelSelector` says which pods are counted. It should match the app's own labels. Now there
    are nine replicas.
  edit:
  - replace: 'replicas: 6'
    with: 'replicas: 9'
  lines: labelSelector
  result: |
    They land 3-3-3. The constraint limits the difference between zones, not the number in each.
  expect:
    pods per zone: 3-3-3
- title: An uneven cluster
  text: |
    Back to six replicas, on a cluster where zone-a has four nodes and zone-b has one.
  scenario:
    cluster: uneven-zones
  edit:
  - replace: 'replicas: 9'
    with: 'replicas: 6'
  light: [zone-b]
  result: |
    The constraint still gives 3-3, although three pods must share a node. It counts pods, and takes
    no account of a zone's size.
  expect:
    pods per zone: 3-3
- title: Loosen the constraint
  text: |
    Raise `maxSkew` to 2.
  edit:
  - replace: 'maxSkew: 1'
    with: 'maxSkew: 2'
  light: [zone-a]
  lines: maxSkew
  result: |
    Now it is 4-2. Among the nodes that the constraint allows, the scheduler prefers the emptiest,
    and zone-a has more of those.
  expect:
    pods per zone: 4-2
  compare: true
- title: Looser still
  text: |
    With `maxSkew: 3` and nine replicas, zone-a may be three ahead.
  edit:
  - replace: 'maxSkew: 2'
    with: 'maxSkew: 3'
  - replace: 'replicas: 6'
    with: 'replicas: 9'
  lines: maxSkew
  result: |
    It ends 6-3. `maxSkew` is a limit, not a target: the scheduler uses the slack only when it
    has a reason to.
  expect:
    pods per zone: 6-3
try: |
  Press **Edit the YAML**, choose the cluster **Three zones** and keep `maxSkew: 3`. Does the
  scheduler use the slack when all zones are alike?
