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
    Six pods run on six nodes, and gpu-b1 goes silent. Kubernetes takes 50 seconds to notice. It
    then waits five more minutes before it gives up on the pod.
  light: [gpu-b1]
  lines: 'whenUnsatisfiable: ScheduleAnyway'
  result: |
    The replacement doubles up on another node: 2-1-1-1-1-0. The old pod stays Terminating,
    because its node cannot confirm that it stopped.
  expect:
    pods per host: 2-1-1-1-1-0
    pending: 0
    terminating: 1
- title: The same under a hard constraint
  text: |
    Change the constraint to `DoNotSchedule`.
  edit:
  - replace: ScheduleAnyway
    with: DoNotSchedule
  light: [gpu-b1, Pending]
  lines: 'whenUnsatisfiable: DoNotSchedule'
  result: |
    The dead node is still a domain, and now has 0 pods. Any other node would be two ahead of
    it, so the replacement stays Pending.
  expect:
    pods per host: 1-1-1-1-1-0
    pending: 1
- title: Delete the Node
  text: |
    A domain lasts as long as its Node object does. Cloud providers usually delete the Node of a
    machine that is gone; on your own hardware it is up to you.
  scenario:
    commands:
    - fail node gpu-b1
    - kubectl delete node gpu-b1
  result: |
    With five domains the minimum is 1, and the pod runs.
  expect:
    pods per host: 2-1-1-1-1
    pending: 0
  compare: true
try: |
  Go back a page and add `nodeTaintsPolicy: Honor` to the constraint. Does the replacement still
  have to wait for you?
