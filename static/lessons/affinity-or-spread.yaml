lesson: 1
title: Anti-affinity, affinity or spread
scenario:
  cluster: 3x1x1
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Anti-affinity separates
  text: |
    Required pod anti-affinity says: never beside a pod like this. It knows only none and some,
    and cannot count.
  lines: 'podAntiAffinity:'
  result: |
    Three pods take three nodes. A fourth would have nowhere to go.
  expect:
    pods per host: 1-1-1
- title: And stalls a rollout
  text: |
    With three replicas, a rollout starts one new pod before it stops an old one.
  scenario:
    commands:
    - kubectl set image deployment/web web=web:2.0
  light: [Pending]
  result: |
    The new pod is that fourth pod. It stays Pending, and the rollout is stuck.
  expect:
    stuck commands: 1
    pending: 1
- title: Spread balances
  text: |
    Swap the anti-affinity for a spread constraint. It allows a second pod on a node once every node
    has one.
  edit:
  - remove: 'affinity:'
  - above: 'containers:'
    add: |
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        matchLabelKeys: [pod-template-hash]
        labelSelector:
          matchLabels: {app: web}
  lines: 'topologySpreadConstraints:'
  result: |
    The rollout finishes, and ends 1-1-1.
  expect:
    stuck commands: 0
    pending: 0
    pods per host: 1-1-1
  compare: true
- title: Affinity brings together
  text: |
    Pod affinity is the opposite wish. Here four web pods must run in a zone that has a cache
    pod.
  scenario:
    cluster: default
    commands: []
    manifests: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: cache
      spec:
        replicas: 1
        selector:
          matchLabels: {app: cache}
        template:
          metadata:
            labels: {app: cache}
          spec:
            topologySpreadConstraints:
            - topologyKey: topology.kubernetes.io/zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector:
                matchLabels: {app: cache}
            containers:
            - name: cache
              image: cache:1.0
              resources:
                requests: {cpu: 4, memory: 16Gi}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: 4
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            affinity:
              podAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: topology.kubernetes.io/zone
                  labelSelector:
                    matchLabels: {app: cache}
            containers:
            - name: web
              image: web:1.0
              resources:
                requests: {cpu: 4, memory: 16Gi}
  lines: 'podAffinity:'
  result: |
    There is one cache pod, so all four follow it into its zone.
  expect:
    pods per zone of app=web: 4-0-0
- title: Both at once
  text: |
    Run two caches in different zones, and give the web pods a soft zone constraint too.
  edit:
  - replace: 'replicas: 1'
    with: 'replicas: 2'
  - above: 'affinity:'
    add: |
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: web}
  lines: 'podAffinity:'
  result: |
    Affinity picks the zones, and spread balances between them: 2-2-0.
  expect:
    pods per zone of app=web: 2-2-0
    pending: 0
  compare: true
try: |
  Make the web pods' zone constraint hard. Pod affinity does not narrow the domains: what does the
  zone without a cache do to the count?
