# 482910375566120 1798225200000 web
skewlab: 1
step: 3
assume:
  replicas: 4
manifests: |
  # Saved in format 1.
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector: {matchLabels: {app: web}}
