lesson: 1
title: Insisting on three zones
scenario:
  cluster: 2x2x1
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
- title: A zone needs a node to count
  text: |
    You want three zones, but today the cluster has nodes in two. A zone without nodes is not a
    domain.
  light: [zone-a, zone-b]
  result: |
    The zones get 3-3, which satisfies the constraint. Nothing tells an autoscaler that a zone is
    missing.
  expect:
    pods per zone: 3-3
    pending: 0
- title: Ask for three
  text: |
    With `minDomains: 3`, the global minimum is taken as 0 while there are fewer than three
    domains.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'minDomains: 3'
  light: [Pending]
  lines: minDomains
  result: |
    A second pod in a zone would make its skew 2. The zones get 1-1, and four pods are Pending. An
    autoscaler adds nodes when it sees Pending pods.
  expect:
    pods per zone: 1-1
    pending: 4
  links:
  - title: Pod Topology Spread Constraints
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/topology-spread-constraints/
- title: The third zone is added
  text: |
    The same manifest, with nodes in zone-c.
  scenario:
    cluster: 3x2x1
  light: [zone-c]
  result: |
    There are three domains, so the real global minimum is used. All six pods run, 2-2-2.
  expect:
    pods per zone: 2-2-2
    pending: 0
  compare: true
try: |
  Go back a page and drag in a zone yourself. Is an empty zone enough, or does it need a node?
