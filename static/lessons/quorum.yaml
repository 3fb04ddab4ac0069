lesson: 1
title: A database quorum
scenario:
  manifests: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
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
    A database of three members works as long as two of them, a majority, can talk. A
    StatefulSet runs them, under a hard zone constraint.
  light: [zone-a, zone-b, zone-c]
  lines: '- topologyKey'
  result: |
    Each zone gets one member, so no zone holds a majority.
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
    Two members remain, and the database carries on. The third stays Terminating and is not
    replaced: a StatefulSet never starts a member while the old one might still be running.
  expect:
    running: 2
    terminating: 1
    pending: 0
- title: The zone returns
  text: |
    The nodes come back and confirm that the old pod has stopped.
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
    - recover nodes -l topology.kubernetes.io/zone=zone-c
  from: last command
  light: [zone-c]
  result: |
    Only now is the member made again, and the constraint sends it back to zone-c.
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
    2-1 meets the constraint, but one zone now holds the majority. No constraint can make up for a
    missing third zone.
  expect:
    pods per zone: 2-1
try: |
  Fail the zone that holds two members. Then try five members on three zones: how many does the
  worst zone failure leave?
