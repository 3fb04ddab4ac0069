# Edit this, or paste your own manifests.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
spec:
  replicas: 6
  selector:
    matchLabels: {app: inference}
  template:
    metadata:
      labels: {app: inference}
    spec:
      topologySpreadConstraints:
      # Hard: zones differ by at most 1 pod.
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: inference}
      # Soft: prefer the emptier node.
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: inference}
      containers:
      - name: server
        image: inference:1.4
        resources:
          limits: {nvidia.com/gpu: 2}
