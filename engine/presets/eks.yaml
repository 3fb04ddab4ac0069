# Amazon EKS
# Six p5.48xlarge nodes in three zones, half of them Spot, with EKS's labels.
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
    node.kubernetes.io/instance-type: p5.48xlarge
    eks.amazonaws.com/nodegroup: h100
    eks.amazonaws.com/capacityType: ON_DEMAND
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 191450m
    memory: 1998Gi
    ephemeral-storage: '76224326324'
    pods: '100'
    nvidia.com/gpu: '8'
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
    node.kubernetes.io/instance-type: p5.48xlarge
    eks.amazonaws.com/nodegroup: h100
    eks.amazonaws.com/capacityType: SPOT
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 191450m
    memory: 1998Gi
    ephemeral-storage: '76224326324'
    pods: '100'
    nvidia.com/gpu: '8'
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
    node.kubernetes.io/instance-type: p5.48xlarge
    eks.amazonaws.com/nodegroup: h100
    eks.amazonaws.com/capacityType: ON_DEMAND
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 191450m
    memory: 1998Gi
    ephemeral-storage: '76224326324'
    pods: '100'
    nvidia.com/gpu: '8'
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
    node.kubernetes.io/instance-type: p5.48xlarge
    eks.amazonaws.com/nodegroup: h100
    eks.amazonaws.com/capacityType: SPOT
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 191450m
    memory: 1998Gi
    ephemeral-storage: '76224326324'
    pods: '100'
    nvidia.com/gpu: '8'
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
    topology.k8s.aws/zone-id: use1-az4
    topology.ebs.csi.aws.com/zone: us-east-1c
    node.kubernetes.io/instance-type: p5.48xlarge
    eks.amazonaws.com/nodegroup: h100
    eks.amazonaws.com/capacityType: ON_DEMAND
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 191450m
    memory: 1998Gi
    ephemeral-storage: '76224326324'
    pods: '100'
    nvidia.com/gpu: '8'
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
    topology.k8s.aws/zone-id: use1-az4
    topology.ebs.csi.aws.com/zone: us-east-1c
    node.kubernetes.io/instance-type: p5.48xlarge
    eks.amazonaws.com/nodegroup: h100
    eks.amazonaws.com/capacityType: SPOT
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
status:
  allocatable:
    cpu: 191450m
    memory: 1998Gi
    ephemeral-storage: '76224326324'
    pods: '100'
    nvidia.com/gpu: '8'
