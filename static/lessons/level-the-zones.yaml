lesson: 1
title: Level the zones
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
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Your task
  text: |
    Most of these pods are in zone-a. Add a constraint that guarantees four in each zone.
  light: [zone-a]
  goal:
    pods per zone: 4-4
    hard maxSkew per zone: 1
  hint: |
    Add `topologySpreadConstraints` beside `containers`. A constraint needs a `topologyKey`, a
    `maxSkew`, a `whenUnsatisfiable` and a `labelSelector`.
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
    A hard zone constraint that counts its own pods keeps the zones even, whatever their size.
try: |
  Four pods now share the only node of zone-b. How many pods stop if that node fails, with and
  without your constraint?
