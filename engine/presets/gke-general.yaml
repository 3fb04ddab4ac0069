# Google GKE, general purpose
# Six e2-standard-4 nodes in three zones, and a tainted g2-standard-8 GPU node in each zone.
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-general-a1
  labels:
    kubernetes.io/hostname: gke-lab-general-a1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-a
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-a
    node.kubernetes.io/instance-type: e2-standard-4
    cloud.google.com/gke-nodepool: general
    cloud.google.com/machine-family: e2
status:
  allocatable:
    cpu: 3920m
    memory: 13498416Ki
    ephemeral-storage: '47060071478'
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-general-a2
  labels:
    kubernetes.io/hostname: gke-lab-general-a2
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-a
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-a
    node.kubernetes.io/instance-type: e2-standard-4
    cloud.google.com/gke-nodepool: general
    cloud.google.com/machine-family: e2
status:
  allocatable:
    cpu: 3920m
    memory: 13498416Ki
    ephemeral-storage: '47060071478'
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-l4-a1
  labels:
    kubernetes.io/hostname: gke-lab-l4-a1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-a
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-a
    node.kubernetes.io/instance-type: g2-standard-8
    cloud.google.com/gke-nodepool: l4
    cloud.google.com/machine-family: g2
    cloud.google.com/gke-accelerator: nvidia-l4
    nvidia.com/gpu.product: NVIDIA-L4
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: 7910m
    memory: 28300Mi
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '1'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-general-b1
  labels:
    kubernetes.io/hostname: gke-lab-general-b1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-b
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-b
    node.kubernetes.io/instance-type: e2-standard-4
    cloud.google.com/gke-nodepool: general
    cloud.google.com/machine-family: e2
status:
  allocatable:
    cpu: 3920m
    memory: 13498416Ki
    ephemeral-storage: '47060071478'
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-general-b2
  labels:
    kubernetes.io/hostname: gke-lab-general-b2
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-b
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-b
    node.kubernetes.io/instance-type: e2-standard-4
    cloud.google.com/gke-nodepool: general
    cloud.google.com/machine-family: e2
status:
  allocatable:
    cpu: 3920m
    memory: 13498416Ki
    ephemeral-storage: '47060071478'
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-l4-b1
  labels:
    kubernetes.io/hostname: gke-lab-l4-b1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-b
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-b
    node.kubernetes.io/instance-type: g2-standard-8
    cloud.google.com/gke-nodepool: l4
    cloud.google.com/machine-family: g2
    cloud.google.com/gke-accelerator: nvidia-l4
    nvidia.com/gpu.product: NVIDIA-L4
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: 7910m
    memory: 28300Mi
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '1'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-general-c1
  labels:
    kubernetes.io/hostname: gke-lab-general-c1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-c
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-c
    node.kubernetes.io/instance-type: e2-standard-4
    cloud.google.com/gke-nodepool: general
    cloud.google.com/machine-family: e2
status:
  allocatable:
    cpu: 3920m
    memory: 13498416Ki
    ephemeral-storage: '47060071478'
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-general-c2
  labels:
    kubernetes.io/hostname: gke-lab-general-c2
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-c
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-c
    node.kubernetes.io/instance-type: e2-standard-4
    cloud.google.com/gke-nodepool: general
    cloud.google.com/machine-family: e2
status:
  allocatable:
    cpu: 3920m
    memory: 13498416Ki
    ephemeral-storage: '47060071478'
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: gke-lab-l4-c1
  labels:
    kubernetes.io/hostname: gke-lab-l4-c1
    topology.kubernetes.io/region: us-central1
    topology.kubernetes.io/zone: us-central1-c
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.gke.io/zone: us-central1-c
    node.kubernetes.io/instance-type: g2-standard-8
    cloud.google.com/gke-nodepool: l4
    cloud.google.com/machine-family: g2
    cloud.google.com/gke-accelerator: nvidia-l4
    nvidia.com/gpu.product: NVIDIA-L4
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: 7910m
    memory: 28300Mi
    ephemeral-storage: '47060071478'
    pods: '110'
    nvidia.com/gpu: '1'
