# kubeadm
# A tainted control plane and three CPU workers, with no zone labels.
apiVersion: v1
kind: Node
metadata:
  name: control-plane
  labels:
    kubernetes.io/hostname: control-plane
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    node-role.kubernetes.io/control-plane: ''
spec:
  taints:
  - key: node-role.kubernetes.io/control-plane
    effect: NoSchedule
status:
  allocatable:
    cpu: '4'
    memory: 16Gi
    ephemeral-storage: 90Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels:
    kubernetes.io/hostname: worker-1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
status:
  allocatable:
    cpu: '16'
    memory: 64Gi
    ephemeral-storage: 90Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels:
    kubernetes.io/hostname: worker-2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
status:
  allocatable:
    cpu: '16'
    memory: 64Gi
    ephemeral-storage: 90Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: worker-3
  labels:
    kubernetes.io/hostname: worker-3
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
status:
  allocatable:
    cpu: '16'
    memory: 64Gi
    ephemeral-storage: 90Gi
    pods: '110'
