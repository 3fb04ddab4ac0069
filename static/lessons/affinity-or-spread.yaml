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
- title: Anti-affinity separates pods
  text: |
    Required **pod anti-affinity** forbids every domain that already has a matching pod. It does
    not count pods: one is enough.
  lines: 'podAntiAffinity:'
  result: |
    Three pods use three nodes. No node would be allowed for a fourth.
  expect:
    pods per host: 1-1-1
  links:
  - title: Assigning Pods to Nodes
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/
- title: It can block a rollout
  text: |
    With three replicas, a rollout starts one new pod before it stops an old one.
  scenario:
    commands:
    - kubectl set image deployment/web web=web:2.0
  light: [Pending]
  result: |
    The new pod is that fourth pod. It stays Pending, so the rollout cannot finish.
  expect:
    stuck commands: 1
    pending: 1
- title: A spread constraint balances pods
  text: |
    Here a spread constraint replaces the anti-affinity. It allows a second pod on a node when
    every node has one.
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
    The rollout finishes, and the hosts have 1-1-1.
  expect:
    stuck commands: 0
    pending: 0
    pods per host: 1-1-1
  compare: true
- title: Affinity brings pods together
  text: |
    Required **pod affinity** allows only the domains that have a matching pod. These four web
    pods must run in a zone that has a cache pod.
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
    There is one cache pod, so all four web pods go to its zone.
  expect:
    pods per zone of app=web: 4-0-0
- title: Affinity and spread together
  text: |
    Now two cache pods run in different zones, and the web pods also have a soft zone constraint.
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
    The affinity allows two zones, and the constraint puts two web pods in each.
  expect:
    pods per zone of app=web: 2-2-0
    pending: 0
  compare: true
try: |
  Make the web pods' zone constraint hard. The zone without a cache pod is still a domain. What is
  the global minimum?
