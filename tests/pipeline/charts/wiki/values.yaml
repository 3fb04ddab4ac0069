image: example/wiki
replicaCount: 3
persistence:
  accessMode: ReadWriteMany
  size: 20Gi
podDisruptionBudget:
  maxUnavailable: 1
resources:
  requests: {cpu: 500m, memory: 1Gi}
