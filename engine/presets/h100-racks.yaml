# H100 racks
# Three zones of two racks, with three H100 nodes in each rack.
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
  name: gpu-a1-3
  labels:
    kubernetes.io/hostname: gpu-a1-3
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
  name: gpu-a2-3
  labels:
    kubernetes.io/hostname: gpu-a2-3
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
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-b1-2
  labels:
    kubernetes.io/hostname: gpu-b1-2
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
  name: gpu-b1-3
  labels:
    kubernetes.io/hostname: gpu-b1-3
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
  name: gpu-b2-1
  labels:
    kubernetes.io/hostname: gpu-b2-1
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
    topology.kubernetes.io/rack: rack-b2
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
  name: gpu-b2-2
  labels:
    kubernetes.io/hostname: gpu-b2-2
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
    topology.kubernetes.io/rack: rack-b2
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
  name: gpu-b2-3
  labels:
    kubernetes.io/hostname: gpu-b2-3
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
    topology.kubernetes.io/rack: rack-b2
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
  name: gpu-c1-1
  labels:
    kubernetes.io/hostname: gpu-c1-1
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c1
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
  name: gpu-c1-2
  labels:
    kubernetes.io/hostname: gpu-c1-2
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c1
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
  name: gpu-c1-3
  labels:
    kubernetes.io/hostname: gpu-c1-3
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c1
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
  name: gpu-c2-1
  labels:
    kubernetes.io/hostname: gpu-c2-1
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c2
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
  name: gpu-c2-2
  labels:
    kubernetes.io/hostname: gpu-c2-2
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c2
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
  name: gpu-c2-3
  labels:
    kubernetes.io/hostname: gpu-c2-3
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c2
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
