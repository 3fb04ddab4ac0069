lesson: 1
title: Only on H100 nodes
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
- title: A zone without GPUs
  text: |
    Each pod asks for two GPUs, and zone-c has none.
  light: [zone-c, Pending]
  lines: 'limits:'
  result: |
    The pods cannot run in zone-c, but it is still a domain, so the global minimum stays 0. The
    other zones get one pod each, and four pods are Pending.
  expect:
    pods per zone: 1-1-0
    pending: 4
  links:
  - title: Schedule GPUs
    url: https://kubernetes.io/docs/tasks/manage-gpus/scheduling-gpus/
- title: Choose the nodes by label
  text: |
    A GPU request does not change the domains. Required node affinity does, and so does a
    `nodeSelector`: the nodes that they exclude are not counted.
  edit:
  - above: 'topologySpreadConstraints:'
    add: |
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: nvidia.com/gpu.product
                operator: In
                values: [H100-SXM]
  light: [zone-c]
  lines: 'affinity:'
  result: |
    zone-c is no longer a domain. The zones get 3-3-0.
  expect:
    pods per zone: 3-3-0
    pending: 0
  compare: true
- title: Mixed hardware
  text: |
    This cluster also has A100 nodes, which offer the same `nvidia.com/gpu` resource.
  scenario:
    cluster: mixed
  light: [h100-a1, h100-a2, h100-b1]
  lines: '- key: nvidia.com/gpu.product'
  result: |
    The node affinity keeps all six pods on H100 nodes, and the constraint spreads them over the
    two zones that have such nodes.
  expect:
    pods in H100-SXM: 6
    pods per zone: 3-3-0
try: |
  Add `nodeAffinityPolicy: Ignore` to the constraint. Which zone has the global minimum now?
