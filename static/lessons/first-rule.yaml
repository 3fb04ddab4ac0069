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
    A topology spread constraint spreads an app's pods, so that one failure cannot stop them all.

    `topologyKey` names a node label. Nodes with the same value form one **domain**. Here the
    domains are three zones.
  light: [zone-a, zone-b, zone-c]
  lines: topologyKey
  result: |
    The zones get 2-2-2: two pods each.
  expect:
    pods per zone: 2-2-2
- title: Skew
  text: |
    The **global minimum** is the number of pods in the emptiest domain. A domain's **skew** is
    its number of pods minus the global minimum.

    A new pod may go only where the skew, with that pod, would not exceed `maxSkew`.
  step: 2
  lines: maxSkew
  result: |
    This is the second pod. The zone that has the first is not allowed, because its skew would be
    2: two pods, minus a global minimum of 0.
  expect:
    most per zone: 1
- title: Which pods count
  text: |
    `labelSelector` says which pods are counted. It should match the app's own labels. Now there
    are nine replicas.
  edit:
  - replace: 'replicas: 6'
    with: 'replicas: 9'
  lines: labelSelector
  result: |
    The zones get 3-3-3. `maxSkew` limits the difference between domains, not the number of pods
    in one.
  expect:
    pods per zone: 3-3-3
- title: Zones of different sizes
  text: |
    In this cluster zone-a has four nodes and zone-b has one. Where do six replicas go, with
    `maxSkew: 1`?
  scenario:
    cluster: uneven-zones
  edit:
  - replace: 'replicas: 9'
    with: 'replicas: 6'
  light: [zone-b]
  choices:
  - Five in zone-a and one in zone-b
  - Four in zone-a and two in zone-b
  - Three in each zone
  answer: 3
  result: |
    The zones get 3-3, so three pods share one node. The constraint counts pods. The size of a
    domain does not matter.
  expect:
    pods per zone: 3-3
- title: A larger maxSkew
  text: |
    The same six replicas, with `maxSkew: 2`.
  edit:
  - replace: 'maxSkew: 1'
    with: 'maxSkew: 2'
  light: [zone-a]
  lines: maxSkew
  result: |
    Now the zones get 4-2. Among the allowed nodes the scheduler prefers the emptiest, and zone-a
    has more of those.
  expect:
    pods per zone: 4-2
  compare: true
- title: A limit, not a target
  text: |
    Nine replicas, with `maxSkew: 3`.
  edit:
  - replace: 'maxSkew: 2'
    with: 'maxSkew: 3'
  - replace: 'replicas: 6'
    with: 'replicas: 9'
  lines: maxSkew
  result: |
    The zones get 6-3, a skew of 3. The scheduler does not aim for that skew. It gets there
    because it prefers the empty nodes of zone-a.
  expect:
    pods per zone: 6-3
- title: Write your own
  text: |
    These ten replicas have no constraint. Write one that puts five in each zone.

    Add a list named `topologySpreadConstraints` beside `containers`. Its item needs a
    `topologyKey`, a `maxSkew`, a `labelSelector` and `whenUnsatisfiable: DoNotSchedule`, which
    makes the constraint hard.
  edit:
  - remove: 'topologySpreadConstraints:'
  - replace: 'replicas: 9'
    with: 'replicas: 10'
  goal:
    pods per zone: 5-5
    hard maxSkew per zone: 1
  hint: |
    The key is `topology.kubernetes.io/zone`. The selector is
    `labelSelector: {matchLabels: {app: web}}`.
  solution:
  - above: 'containers:'
    add: |
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: web}
  result: |
    These four fields are the base of every constraint in this course.
  links:
  - title: Pod Topology Spread Constraints
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/topology-spread-constraints/
try: |
  Choose the cluster **Three zones** and set `maxSkew: 3`. How large is the skew when all zones
  are alike?
