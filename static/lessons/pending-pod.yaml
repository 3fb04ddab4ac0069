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
- title: Six replicas, three workers
  text: |
    Six replicas have a hard constraint over `kubernetes.io/hostname`, so each node, or **host**,
    is a domain. There are three workers with plenty of room, and a control-plane node that takes
    no pods. How many pods will `kubectl get pods` show as running?
  scenario:
    commands:
    - kubectl get pods -o wide
  from: start
  choices:
  - Three
  - Four
  - All six
  answer: 1
  result: |
    Three pods run, one on each worker. Three are Pending.
  expect:
    running: 3
    pending: 3
- title: Read the event
  text: |
    `kubectl describe pod` ends with the scheduler's event, which gives one reason for each node.
  scenario:
    commands:
    - kubectl describe pods --field-selector status.phase=Pending
  result: |
    One node has a **taint**, a mark that keeps off every pod that does not tolerate it. The
    workers are even, and yet they `didn't match pod topology spread constraints`.
  expect:
    event: 1 node(s) had untolerated taint(s), 3 node(s) didn't match pod topology spread constraints
  links:
  - title: Taints and Tolerations
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/
- title: Find the global minimum
  text: |
    Skew is measured from the emptiest domain, so look for that one.
  scenario:
    commands: []
  light: [control-plane, Pending]
  result: |
    It is the control-plane node: the hosts have 0-1-1-1. By default a tainted node is still a
    domain. So the global minimum stays 0, and a second pod on any worker would make its skew 2.
  expect:
    pods across host: 0-1-1-1
    pending: 3
- title: Get all six running
  text: |
    A constraint's `nodeTaintsPolicy` says whether nodes with a taint that the pod does not
    tolerate are counted. It is `Ignore`, the default, or `Honor`.

    Get all six pods running on the workers.
  light: [control-plane]
  goal:
    running: 6
    pods in control-plane: 0
    hard maxSkew per host: 1
  hint: |
    `Ignore` ignores the taint, so the node is counted. Add the field below `whenUnsatisfiable`.
  solution:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'nodeTaintsPolicy: Honor'
  result: |
    Now only the workers are domains, and each gets two pods. When a constraint keeps a pod
    Pending, look for the domain that has the global minimum.
try: |
  Remove `nodeTaintsPolicy` and set `maxSkew: 2` instead. That works for six replicas. Does it
  work for seven?
