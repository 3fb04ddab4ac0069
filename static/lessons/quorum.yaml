lesson: 1
title: A database quorum
scenario:
  manifests: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
      annotations: {skewlab/quorum: "true"}
    spec:
      replicas: 3
      serviceName: db
      selector:
        matchLabels: {app: db}
      template:
        metadata:
          labels: {app: db}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: db}
          containers:
          - name: db
            image: db:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: One member in each zone
  text: |
    A database needs a **quorum**: more than half of its members must be running. This StatefulSet
    has three members and a hard zone constraint.
  light: [zone-a, zone-b, zone-c]
  lines: '- topologyKey'
  result: |
    Each zone gets one member, so any two zones have a quorum.
  expect:
    pods per zone: 1-1-1
- title: A zone fails
  text: |
    zone-c fails.
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
  light: [zone-c]
  result: |
    Two members keep running, which is a quorum. The third stays Terminating and is not replaced.
    A StatefulSet never starts a member while the old one might still be running.
  expect:
    running: 2
    terminating: 1
    pending: 0
  links:
  - title: StatefulSets
    url: https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/
- title: The zone returns
  text: |
    The nodes recover, and confirm that the old pod has stopped.
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
    - recover nodes -l topology.kubernetes.io/zone=zone-c
  from: last command
  light: [zone-c]
  result: |
    Only now is the member created again. The constraint allows it only in zone-c.
  expect:
    running: 3
    pods per zone: 1-1-1
- title: Two zones are not enough
  text: |
    The same StatefulSet on a cluster of two zones.
  scenario:
    cluster: 2x2x1
    commands: []
  result: |
    One zone gets two members and the other gets one. The skew is only 1, but the quorum is lost
    if the fuller zone fails. No constraint can replace a third zone.
  expect:
    pods per zone: 2-1
try: |
  Fail the zone that has two members. Then try five members in three zones. How many keep running
  after the worst zone failure?
