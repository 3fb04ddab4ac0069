# Two uneven zones
# Four H100 nodes in zone-a and one in zone-b.
apiVersion: v1
kind: Node
metadata:
  name: gpu-a1-1
  labels:
    kubernetes.io/hostname: gpu-a1-1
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
  name: gpu-a1-2
  labels:
    kubernetes.io/hostname: gpu-a1-2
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
  name: gpu-a2-1
  labels:
    kubernetes.io/hostname: gpu-a2-1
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
  name: gpu-a2-2
  labels:
    kubernetes.io/hostname: gpu-a2-2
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
  name: gpu-b1-1
  labels:
    kubernetes.io/hostname: gpu-b1-1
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
