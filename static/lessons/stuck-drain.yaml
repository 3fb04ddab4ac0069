lesson: 1
title: Free the stuck drain
scenario:
  commands:
  - kubectl drain -l topology.kubernetes.io/zone=zone-c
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
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata:
      name: web
    spec:
      minAvailable: 5
      selector:
        matchLabels: {app: web}
pages:
- title: Your task
  text: |
    The drain of zone-c never finishes. Make it finish, with five pods running at all times. Keep
    the PodDisruptionBudget, and a hard zone constraint with a `maxSkew` of 2 or less.
  light: [zone-c]
  goal:
    pods per zone before commands: 2-2-2
    stuck commands: 0
    pods in zone-c: 0
    fewest running: at least 5
    running: 6
    hard maxSkew per zone: at most 2
  hint: |
    The budget refuses the next eviction until a Pending pod is ready. Why is that pod Pending?
  solution:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'nodeTaintsPolicy: Honor'
  result: |
    Drained nodes are tainted. With `nodeTaintsPolicy: Honor`, zone-c is no longer a domain, and
    the replacements can run in the other zones.
  links:
  - title: Disruptions
    url: https://kubernetes.io/docs/concepts/workloads/pods/disruptions/
try: |
  With `maxSkew: 3` this drain would also finish. Would it with twelve replicas?
