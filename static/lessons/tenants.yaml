lesson: 1
title: One constraint, many tenants
scenario:
  cluster: 3x1x1
  seed: 1
  commands:
  - kubectl scale deployment/acme --replicas=2
  - kubectl scale deployment/globex --replicas=2
  - kubectl scale deployment/acme --replicas=3
  - kubectl scale deployment/globex --replicas=3
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: acme
    spec:
      replicas: 1
      selector:
        matchLabels: {app: api, tenant: acme}
      template:
        metadata:
          labels: {app: api, tenant: acme}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: api}
          containers:
          - name: api
            image: api:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: globex
    spec:
      replicas: 1
      selector:
        matchLabels: {app: api, tenant: globex}
      template:
        metadata:
          labels: {app: api, tenant: globex}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: api}
          containers:
          - name: api
            image: api:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Counted together
  text: |
    Two **tenants**, or customers, each run their own copy of one app. They scale up one pod at a
    time. The selector `app: api` matches the pods of both.
  from: start
  lines: labelSelector
  result: |
    Together they are even, 2-2-2. But the constraint does not limit the skew of one tenant. Here
    acme has no pod in one of the zones.
  expect:
    pods per zone: 2-2-2
  expectThisSeed:
    pods per zone of tenant=acme: 2-1-0
- title: Counted separately
  text: |
    With `matchLabelKeys: [tenant]`, only pods with the same `tenant` label as the new pod are
    counted. Every tenant can use the same constraint.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'matchLabelKeys: [tenant]'
  from: start
  lines: matchLabelKeys
  result: |
    Each tenant has 1-1-1, and they still share the nodes.
  expect:
    pods per zone of tenant=acme: 1-1-1
    pods per zone of tenant=globex: 1-1-1
  compare: true
try: |
  Misspell the key as `tennant`. Kubernetes ignores a key that the pod does not have. Which pods
  are counted then?
