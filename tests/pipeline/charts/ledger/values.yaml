image: example/ledger
replicaCount: 3
storageClass:
  provisioner: ebs.csi.aws.com
  volumeBindingMode: WaitForFirstConsumer
persistence:
  size: 50Gi
podDisruptionBudget:
  minAvailable: 2
resources:
  requests: {cpu: "1", memory: 2Gi}
