# Amazon EKS, general purpose
# Six m5.xlarge nodes in three zones, and a tainted g5.2xlarge GPU node in each zone.
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-10.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-1-10.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1a
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az1
    topology.ebs.csi.aws.com/zone: us-east-1a
    node.kubernetes.io/instance-type: m5.xlarge
    eks.amazonaws.com/nodegroup: general
    eks.amazonaws.com/capacityType: ON_DEMAND
status:
  allocatable:
    cpu: 3920m
    memory: 14904836Ki
    ephemeral-storage: '76224326324'
    pods: '58'
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-20.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-1-20.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1a
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az1
    topology.ebs.csi.aws.com/zone: us-east-1a
    node.kubernetes.io/instance-type: m5.xlarge
    eks.amazonaws.com/nodegroup: general
    eks.amazonaws.com/capacityType: ON_DEMAND
status:
  allocatable:
    cpu: 3920m
    memory: 14904836Ki
    ephemeral-storage: '76224326324'
    pods: '58'
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-30.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-1-30.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1a
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az1
    topology.ebs.csi.aws.com/zone: us-east-1a
    node.kubernetes.io/instance-type: g5.2xlarge
    eks.amazonaws.com/nodegroup: gpu
    eks.amazonaws.com/capacityType: ON_DEMAND
    nvidia.com/gpu.product: NVIDIA-A10G
spec:
  taints:
  - key: nvidia.com/gpu
    value: 'true'
    effect: NoSchedule
status:
  allocatable:
    cpu: 7910m
    memory: 31050408Ki
    ephemeral-storage: '76224326324'
    pods: '58'
    nvidia.com/gpu: '1'
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-2-10.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-2-10.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1b
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az2
    topology.ebs.csi.aws.com/zone: us-east-1b
    node.kubernetes.io/instance-type: m5.xlarge
    eks.amazonaws.com/nodegroup: general
    eks.amazonaws.com/capacityType: ON_DEMAND
status:
  allocatable:
    cpu: 3920m
    memory: 14904836Ki
    ephemeral-storage: '76224326324'
    pods: '58'
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-2-20.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-2-20.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1b
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az2
    topology.ebs.csi.aws.com/zone: us-east-1b
    node.kubernetes.io/instance-type: m5.xlarge
    eks.amazonaws.com/nodegroup: general
    eks.amazonaws.com/capacityType: ON_DEMAND
status:
  allocatable:
    cpu: 3920m
    memory: 14904836Ki
    ephemeral-storage: '76224326324'
    pods: '58'
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-2-30.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-2-30.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1b
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az2
    topology.ebs.csi.aws.com/zone: us-east-1b
    node.kubernetes.io/instance-type: g5.2xlarge
    eks.amazonaws.com/nodegroup: gpu
    eks.amazonaws.com/capacityType: ON_DEMAND
    nvidia.com/gpu.product: NVIDIA-A10G
spec:
  taints:
  - key: nvidia.com/gpu
    value: 'true'
    effect: NoSchedule
status:
  allocatable:
    cpu: 7910m
    memory: 31050408Ki
    ephemeral-storage: '76224326324'
    pods: '58'
    nvidia.com/gpu: '1'
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-3-10.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-3-10.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1c
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az3
    topology.ebs.csi.aws.com/zone: us-east-1c
    node.kubernetes.io/instance-type: m5.xlarge
    eks.amazonaws.com/nodegroup: general
    eks.amazonaws.com/capacityType: ON_DEMAND
status:
  allocatable:
    cpu: 3920m
    memory: 14904836Ki
    ephemeral-storage: '76224326324'
    pods: '58'
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-3-20.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-3-20.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1c
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az3
    topology.ebs.csi.aws.com/zone: us-east-1c
    node.kubernetes.io/instance-type: m5.xlarge
    eks.amazonaws.com/nodegroup: general
    eks.amazonaws.com/capacityType: ON_DEMAND
status:
  allocatable:
    cpu: 3920m
    memory: 14904836Ki
    ephemeral-storage: '76224326324'
    pods: '58'
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-3-30.ec2.internal
  labels:
    kubernetes.io/hostname: ip-10-0-3-30.ec2.internal
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1c
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    topology.k8s.aws/zone-id: use1-az3
    topology.ebs.csi.aws.com/zone: us-east-1c
    node.kubernetes.io/instance-type: g5.2xlarge
    eks.amazonaws.com/nodegroup: gpu
    eks.amazonaws.com/capacityType: ON_DEMAND
    nvidia.com/gpu.product: NVIDIA-A10G
spec:
  taints:
  - key: nvidia.com/gpu
    value: 'true'
    effect: NoSchedule
status:
  allocatable:
    cpu: 7910m
    memory: 31050408Ki
    ephemeral-storage: '76224326324'
    pods: '58'
    nvidia.com/gpu: '1'
