# Soft rules, preferred affinity and uneven requests, so that every floating-point score is used.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 11
  selector: &own {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: web, resources: {requests: {cpu: 37, memory: 113Gi}}}
      topologySpreadConstraints:
      - {maxSkew: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *own}
      - {maxSkew: 1, topologyKey: topology.kubernetes.io/rack, whenUnsatisfiable: ScheduleAnyway, labelSelector: *own}
      - {maxSkew: 3, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: *own}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 7, podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, labelSelector: *own}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: web}}
