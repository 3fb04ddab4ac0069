lesson: 1
title: Why is my pod Pending?
scenario:
  cluster: kubeadm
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
          - topologyKey: kubernetes.io/hostname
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
- title: Three pods are missing
  text: |
    Six replicas, three workers with plenty of room, and a hard host constraint. Start as you
    would on a real cluster, with `kubectl get pods -o wide`.
  scenario:
    commands:
    - kubectl get pods -o wide
  from: start
  result: |
    Three pods run, one on each worker. Three have no node.
  expect:
    running: 3
    pending: 3
- title: Ask the pod
  text: |
    `kubectl describe pod` ends with the scheduler's event, which gives one reason for each
    node.
  scenario:
    commands:
    - kubectl describe pods --field-selector status.phase=Pending
  result: |
    One node has a taint that the pod does not tolerate. The three workers `didn't match pod
    topology spread constraints`, although they are perfectly even.
  expect:
    event: 1 node(s) had untolerated taint(s), 3 node(s) didn't match pod topology spread constraints
- title: Find the minimum
  text: |
    A spread constraint always compares with the emptiest domain. Look for it.
  scenario:
    commands: []
  light: [control-plane, Pending]
  result: |
    It is the control plane. Its taint keeps pods off, but it still counts as a domain, with 0
    pods. A second pod on any worker would be 1 + 1 − 0 = 2.
  expect:
    pods per host: 1-1-1-0
    pending: 3
- title: Leave it out of the count
  text: |
    `nodeTaintsPolicy: Honor` leaves out the nodes whose taints the pod does not tolerate.
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'nodeTaintsPolicy: Honor'
  light: [control-plane]
  lines: nodeTaintsPolicy
  result: |
    Only the workers are compared, and each takes two pods.
  expect:
    pods per host: 2-2-2-0
    pending: 0
  compare: true
try: |
  Remove `nodeTaintsPolicy` again and raise `maxSkew` instead. It works for six replicas. At how
  many does it stop working?
