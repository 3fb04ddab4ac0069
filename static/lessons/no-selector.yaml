lesson: 1
title: A constraint with no selector
scenario:
  cluster: uneven-zones
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 10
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
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Make your guess
  text: |
    This hard zone constraint has no `labelSelector`. zone-a has four nodes and zone-b has one.
    Where do ten pods go?
  lines: '- topologyKey'
  choices:
  - '5-5: the constraint counts its own pods'
  - '8-2: the constraint counts nothing'
  - 'Nowhere: the manifest is refused'
  answer: 2
  result: |
    The zones get 8-2. Without a selector the constraint counts no pods, so every zone is allowed.
    Kubernetes accepts the manifest without an error.
  expect:
    pods per zone: 8-2
    error: none
- title: Add the selector
  text: |
    This selector matches the app's own pods.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: |
      labelSelector:
        matchLabels: {app: web}
  lines: 'labelSelector:'
  result: |
    Now the zones get 5-5.
  expect:
    pods per zone: 5-5
  compare: true
try: |
  Change the selector to `app: wbe`. Is a wrong selector any better than none?
