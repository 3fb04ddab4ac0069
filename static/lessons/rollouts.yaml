lesson: 1
title: Rollouts that end uneven
scenario:
  cluster: 3x1x1
  seed: 1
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
- title: Even to begin with
  text: |
    Three replicas under a hard zone constraint.
  result: |
    One pod in each zone: 1-1-1.
  expect:
    pods per zone: 1-1-1
- title: Roll out a new version
  text: |
    A rollout starts a new pod, stops an old one, and repeats. The selector `app: web` matches
    both, so old pods count when a new one is placed.
  scenario:
    commands:
    - kubectl rollout restart deployment/web
  lines: labelSelector
  result: |
    Every placement obeyed the constraint, and yet it ends 2-1-0. The old pods that made it look
    even are gone. This is a matter of chance: some rollouts end even.
  expect:
    running: 3
  expectThisSeed:
    pods per zone: 2-1-0
- title: Count each version alone
  text: |
    Kubernetes labels each version's pods with a `pod-template-hash`. `matchLabelKeys` narrows
    the count to the pods that share the new pod's value.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'matchLabelKeys: [pod-template-hash]'
  lines: matchLabelKeys
  result: |
    The new pods spread among themselves, and end 1-1-1 every time.
  expect:
    pods per zone: 1-1-1
  compare: true
try: |
  Go back a page and reroll the seed a few times. How often does the rollout end uneven?
