lesson: 1
title: Will it apply?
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
            labelSelector:
              matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Make your guess
  text: |
    This constraint leaves out `whenUnsatisfiable`. What does `kubectl apply` do?
  lines: '- topologyKey'
  choices:
  - It applies, as DoNotSchedule
  - It applies, as ScheduleAnyway
  - It fails
  answer: 3
  result: |
    It fails, because the field is required and has no default. Skewlab reports the error, and
    simulates what was probably meant.
  expect:
    error: whenUnsatisfiable
- title: And this one?
  text: |
    This constraint is complete, and is written beside `replicas`. What does `kubectl apply` do?
  scenario:
    manifests: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: 6
        topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          labelSelector:
            matchLabels: {app: web}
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
  lines: 'topologySpreadConstraints:'
  choices:
  - It applies, and spreads the pods
  - It fails
  answer: 2
  result: |
    It fails with an unknown field. Spread constraints are part of the pod's spec, under
    `spec.template.spec`.
  expect:
    error: unknown field
try: |
  Move the constraint beside `containers`. Is the error gone?
