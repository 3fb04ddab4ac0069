lesson: 1
title: Use the idle GPUs
scenario:
  nodes: |
    apiVersion: v1
    kind: Node
    metadata:
      name: h100-a1
      labels:
        kubernetes.io/hostname: h100-a1
        topology.kubernetes.io/zone: zone-a
        nvidia.com/gpu.product: H100-SXM
    status:
      allocatable: {cpu: 192, memory: 2Ti, pods: 110, nvidia.com/gpu: 8}
    ---
    apiVersion: v1
    kind: Node
    metadata:
      name: h100-b1
      labels:
        kubernetes.io/hostname: h100-b1
        topology.kubernetes.io/zone: zone-b
        nvidia.com/gpu.product: H100-SXM
    status:
      allocatable: {cpu: 192, memory: 2Ti, pods: 110, nvidia.com/gpu: 8}
    ---
    apiVersion: v1
    kind: Node
    metadata:
      name: cpu-c1
      labels:
        kubernetes.io/hostname: cpu-c1
        topology.kubernetes.io/zone: zone-c
    status:
      allocatable: {cpu: 64, memory: 256Gi, pods: 110}
  manifests: |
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
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: inference}
          containers:
          - name: inference
            image: inference:1.0
            resources:
              limits: {nvidia.com/gpu: 2}
pages:
- title: Your task
  text: |
    Four model servers are Pending, although both H100 nodes have free GPUs. Get all six running,
    and keep the hard zone constraint at `maxSkew: 1`.
  goal:
    running: 6
    hard maxSkew per zone: 1
  hint: |
    Which zone has the global minimum? Select an H100 node to find a label that cpu-c1 does not
    have.
  solution:
  - above: 'containers:'
    add: |
      nodeSelector:
        nvidia.com/gpu.product: H100-SXM
  result: |
    With a `nodeSelector` or node affinity, the zone without GPUs is no longer a domain.
try: |
  Drag an H100 node into zone-c. Does your manifest use it without another change?
