lesson: 1
title: An HPA that outgrows a zone
scenario:
  cluster: uneven-zones
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: llm
    spec:
      selector:
        matchLabels: {app: llm}
      template:
        metadata:
          labels: {app: llm}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: llm}
          containers:
          - name: llm
            image: llm:1.0
            resources:
              requests: {cpu: 16}
              limits: {nvidia.com/gpu: 4}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: llm
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: llm}
      minReplicas: 2
      maxReplicas: 10
pages:
- title: A quiet day
  text: |
    A HorizontalPodAutoscaler, or **HPA**, sets the number of replicas from the load. This one keeps it
    from 2 to 10. Each node has room for two pods, so the five nodes have room for all ten.
  lines: minReplicas
  result: |
    The workload starts at its minimum, 1-1. Nothing looks wrong.
  expect:
    pods per zone: 1-1
    pending: 0
- title: The load rises
  text: |
    Now there is work for ten pods, and the HPA asks for all of them. How many will run?
  scenario:
    commands:
    - load deployment/llm --pods=10
  choices: [Ten, Five, Four]
  answer: 2
  light: [zone-b, Pending]
  result: |
    zone-b is full with two pods, so `maxSkew: 1` stops zone-a at three: 3-2. Five pods are Pending
    beside free GPUs. The HPA does not look at zones or at free room.
  expect:
    pods per zone: 3-2
    pending: 5
  links:
  - title: Horizontal Pod Autoscaling
    url: https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/
- title: Prefer the spread
  text: |
    The best cure is more nodes in zone-b. Without them, a soft constraint lets the other pods run.
  edit:
  - replace: DoNotSchedule
    with: ScheduleAnyway
  lines: whenUnsatisfiable
  light: [zone-a]
  result: |
    All ten pods run, 8-2. The price is that a failure of zone-a now stops eight of them.
  expect:
    pods per zone: 8-2
    pending: 0
  compare: true
try: |
  Open **What if…** and type `load deploy/llm --pods=4`. How long does the HPA wait, and which pods go?
