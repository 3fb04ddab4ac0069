# Mixed hardware
# H100, A100 and CPU nodes. zone-c has no H100.
apiVersion: v1
kind: Node
metadata:
  name: h100-a1
  labels:
    kubernetes.io/hostname: h100-a1
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-a
    topology.kubernetes.io/rack: rack-a1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '192'
    memory: 2Ti
    ephemeral-storage: 900Gi
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: h100-a2
  labels:
    kubernetes.io/hostname: h100-a2
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-a
    topology.kubernetes.io/rack: rack-a2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '192'
    memory: 2Ti
    ephemeral-storage: 900Gi
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-a3
  labels:
    kubernetes.io/hostname: cpu-a3
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-a
    topology.kubernetes.io/rack: rack-a2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
status:
  allocatable:
    cpu: '64'
    memory: 256Gi
    ephemeral-storage: 900Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: h100-b1
  labels:
    kubernetes.io/hostname: h100-b1
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
    topology.kubernetes.io/rack: rack-b1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '192'
    memory: 2Ti
    ephemeral-storage: 900Gi
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: a100-b2
  labels:
    kubernetes.io/hostname: a100-b2
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
    topology.kubernetes.io/rack: rack-b2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: A100-SXM
status:
  allocatable:
    cpu: '96'
    memory: 1152Gi
    ephemeral-storage: 900Gi
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-b3
  labels:
    kubernetes.io/hostname: cpu-b3
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
    topology.kubernetes.io/rack: rack-b2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
status:
  allocatable:
    cpu: '64'
    memory: 256Gi
    ephemeral-storage: 900Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: a100-c1
  labels:
    kubernetes.io/hostname: a100-c1
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: A100-SXM
status:
  allocatable:
    cpu: '96'
    memory: 1152Gi
    ephemeral-storage: 900Gi
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-c2
  labels:
    kubernetes.io/hostname: cpu-c2
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
status:
  allocatable:
    cpu: '64'
    memory: 256Gi
    ephemeral-storage: 900Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-c3
  labels:
    kubernetes.io/hostname: cpu-c3
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
status:
  allocatable:
    cpu: '64'
    memory: 256Gi
    ephemeral-storage: 900Gi
    pods: '110'
