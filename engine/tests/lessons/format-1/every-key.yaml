# Frozen: every release must open this file whole. Add another sample instead of changing it.
lesson: 1
title: Every key of format 1
scenario:
  cluster: 3x2x1
  seed: 7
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
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
pages:
- title: A step
  text: |
    Prose with `code` and **stress**.

    A second paragraph: café, <b>not markup</b>.
  from: start
  step: 2
  light: [zone-a, gpu-b1]
  lines: '- topologyKey'
  result: Two pods are placed.
  expect:
    pods per zone: 1-1-0
    nodes used: 2
    error: none
- title: A question
  text: What does the loss of a zone leave Pending?
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
  from: before commands
  step: end
  choices: [Nothing, Two pods]
  answer: 2
  result: Two pods.
  expect:
    pods per zone before commands: 2-2-2
    pods per topology.kubernetes.io/zone of app=web: 2-2-0
    pods per region: 4
    most per zone: at most 2
    pods in zone-c: 0
    running: at least 4
    pending: 2
    terminating: 2
    fewest running: 4
    stuck commands: 0
    event: didn't match pod topology spread constraints
  expectThisSeed:
    pods per rack: 2-1-1-0-0-0
- title: A challenge
  text: Leave nothing Pending.
  goal:
    pending: 0
    hard maxSkew per zone: 1
  hint: Think of taints.
  solution:
  - below: 'maxSkew: 1'
    add: 'nodeTaintsPolicy: Honor'
  result: Solved.
- title: A comparison
  edit:
  - replace: 'replicas: 6'
    with: 'replicas: 3'
  - remove: topologySpreadConstraints
  - above: 'containers:'
    add: |
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app: web}}
  from: last command
  compare: true
  expect:
    anti-affinity per host: required
    running: 3
try: Change something.
