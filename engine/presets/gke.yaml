# Google GKE
# Six a3-highgpu-8g nodes in three zones, with GKE's labels and without its GPU taint.
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-h100-a1
  labels:
    kubernetes.io/hostname: gke-lab-h100-a1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-a
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-a
    node.kubernetes.io/instance-type: a3-highgpu-8g
    cloud.google.com/gke-nodepool: h100
    cloud.google.com/machine-family: a3
    cloud.google.com/gke-accelerator: nvidia-h100-80gb
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 207410m
    memory: 1885812064Ki
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-h100-a2
  labels:
    kubernetes.io/hostname: gke-lab-h100-a2
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-a
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-a
    node.kubernetes.io/instance-type: a3-highgpu-8g
    cloud.google.com/gke-nodepool: h100
    cloud.google.com/machine-family: a3
    cloud.google.com/gke-accelerator: nvidia-h100-80gb
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 207410m
    memory: 1885812064Ki
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-h100-b1
  labels:
    kubernetes.io/hostname: gke-lab-h100-b1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-b
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-b
    node.kubernetes.io/instance-type: a3-highgpu-8g
    cloud.google.com/gke-nodepool: h100
    cloud.google.com/machine-family: a3
    cloud.google.com/gke-accelerator: nvidia-h100-80gb
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 207410m
    memory: 1885812064Ki
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-h100-b2
  labels:
    kubernetes.io/hostname: gke-lab-h100-b2
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-b
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-b
    node.kubernetes.io/instance-type: a3-highgpu-8g
    cloud.google.com/gke-nodepool: h100
    cloud.google.com/machine-family: a3
    cloud.google.com/gke-accelerator: nvidia-h100-80gb
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 207410m
    memory: 1885812064Ki
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-h100-c1
  labels:
    kubernetes.io/hostname: gke-lab-h100-c1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-c
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-c
    node.kubernetes.io/instance-type: a3-highgpu-8g
    cloud.google.com/gke-nodepool: h100
    cloud.google.com/machine-family: a3
    cloud.google.com/gke-accelerator: nvidia-h100-80gb
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 207410m
    memory: 1885812064Ki
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '8'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-h100-c2
  labels:
    kubernetes.io/hostname: gke-lab-h100-c2
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-c
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-c
    node.kubernetes.io/instance-type: a3-highgpu-8g
    cloud.google.com/gke-nodepool: h100
    cloud.google.com/machine-family: a3
    cloud.google.com/gke-accelerator: nvidia-h100-80gb
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 207410m
    memory: 1885812064Ki
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '8'
