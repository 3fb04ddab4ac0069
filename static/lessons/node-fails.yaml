lesson: 1
title: A node fails
scenario:
  commands:
  - fail node gpu-b1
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
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Nothing happens at first
  text: |
    Six pods run on six nodes, and gpu-b1 stops responding. Kubernetes notices after 50 seconds.
    It waits five more minutes, and then deletes the pod.
  light: [gpu-b1]
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    The replacement goes to a node that already has a pod. The old pod stays **Terminating**: it
    is being deleted, but its node cannot confirm that it stopped.
  expect:
    pods per host: 2-1-1-1-1-0
    pending: 0
    terminating: 1
  links:
  - title: Taints and Tolerations
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/
- title: The same under a hard constraint
  text: |
    The same failure, with `DoNotSchedule`.
  edit:
  - replace: ScheduleAnyway
    with: DoNotSchedule
  light: [gpu-b1, Pending]
  lines: 'whenUnsatisfiable: DoNotSchedule'
  result: |
    The failed node is still a domain, so the global minimum is 0. A second pod on any other node
    would make its skew 2. The replacement stays Pending.
  expect:
    pods per host: 1-1-1-1-1-0
    pending: 1
- title: Delete the Node
  text: |
    A host is a domain as long as its Node object exists. Cloud providers usually delete the Node
    of a machine that is gone. On your own hardware, you must delete it.
  scenario:
    commands:
    - fail node gpu-b1
    - kubectl delete node gpu-b1
  result: |
    With five domains the global minimum is 1, and the replacement runs.
  expect:
    pods per host: 2-1-1-1-1
    pending: 0
  compare: true
try: |
  Go back a page and add `nodeTaintsPolicy: Honor` to the constraint. Does the replacement still
  wait until the Node is deleted?
