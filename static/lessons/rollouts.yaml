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
- title: Even at first
  text: |
    Three replicas have a hard zone constraint with `maxSkew: 1`.
  result: |
    The zones get 1-1-1.
  expect:
    pods per zone: 1-1-1
- title: Roll out a new revision
  text: |
    A **revision** is one version of a Deployment's pod template. A **rollout** replaces the old
    revision's pods: it starts a new pod, stops an old one, and repeats.

    Every new pod obeys the hard constraint. Can a zone be empty at the end?
  scenario:
    commands:
    - kubectl rollout restart deployment/web
  lines: labelSelector
  choices:
  - No, the skew can never exceed 1
  - Yes, it can
  answer: 2
  result: |
    This rollout ends with one zone empty. The selector matches both revisions, so old pods were
    counted, and then they stopped. Whether this happens depends on how the scheduler breaks ties.
  expect:
    running: 3
  expectThisSeed:
    pods per zone: 2-1-0
  links:
  - title: Deployments
    url: https://kubernetes.io/docs/concepts/workloads/controllers/deployment/
- title: Count each revision alone
  text: |
    A constraint's `matchLabelKeys` is a list of label keys. Only pods with the same values as the
    new pod are counted. Kubernetes gives each revision's pods their own value of the label
    `pod-template-hash`.

    Make the rollout end even. Your answer is checked on 20 **seeds**, each of which breaks ties
    differently.
  goal:
    pods per zone: 1-1-1
    stuck commands: 0
    fewest running: at least 3
    hard maxSkew per zone: 1
  hint: |
    Add `matchLabelKeys` below `whenUnsatisfiable`, with a list of one key.
  solution:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'matchLabelKeys: [pod-template-hash]'
  result: |
    The new pods are spread without regard to the old ones, and end 1-1-1 every time.
try: |
  Remove your line, open **Show the working** and press **Reroll** a few times. How often does the
  rollout end uneven?
