# H100 racks with queues
# Three zones of two racks, with four H100 nodes in each, and Kueue's queues training and serving.
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata:
  name: racks
spec:
  levels:
  - nodeLabel: topology.kubernetes.io/zone
  - nodeLabel: topology.kubernetes.io/rack
  - nodeLabel: kubernetes.io/hostname
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: h100
spec:
  nodeLabels:
    nvidia.com/gpu.product: H100-SXM
  topologyName: racks
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: training
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, ephemeral-storage, nvidia.com/gpu, rdma/ib]
    flavors:
    - name: h100
      resources:
      - {name: cpu, nominalQuota: 3584}
      - {name: memory, nominalQuota: 32Ti}
      - {name: ephemeral-storage, nominalQuota: 448Ti}
      - {name: nvidia.com/gpu, nominalQuota: 128}
      - {name: rdma/ib, nominalQuota: 128}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: training
spec:
  clusterQueue: training
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: serving
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, ephemeral-storage, nvidia.com/gpu, rdma/ib]
    flavors:
    - name: h100
      resources:
      - {name: cpu, nominalQuota: 1792}
      - {name: memory, nominalQuota: 16Ti}
      - {name: ephemeral-storage, nominalQuota: 224Ti}
      - {name: nvidia.com/gpu, nominalQuota: 64}
      - {name: rdma/ib, nominalQuota: 64}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: serving
spec:
  clusterQueue: serving
---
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-a1-4
  labels:
    kubernetes.io/hostname: gpu-a1-4
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-a
    topology.kubernetes.io/rack: rack-a1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-a2-4
  labels:
    kubernetes.io/hostname: gpu-a2-4
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-a
    topology.kubernetes.io/rack: rack-a2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-b1-4
  labels:
    kubernetes.io/hostname: gpu-b1-4
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
    topology.kubernetes.io/rack: rack-b1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-b2-4
  labels:
    kubernetes.io/hostname: gpu-b2-4
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
    topology.kubernetes.io/rack: rack-b2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-c1-4
  labels:
    kubernetes.io/hostname: gpu-c1-4
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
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
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-c2-4
  labels:
    kubernetes.io/hostname: gpu-c2-4
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
    topology.kubernetes.io/rack: rack-c2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    nvidia.com/gpu.product: H100-SXM
status:
  allocatable:
    cpu: '224'
    memory: 2Ti
    ephemeral-storage: 28Ti
    pods: '110'
    nvidia.com/gpu: '8'
    rdma/ib: '8'
