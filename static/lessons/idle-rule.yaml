lesson: 1
title: The constraint that does nothing
scenario:
  cluster: uneven-zones
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: store-front
    spec:
      replicas: 8
      selector:
        matchLabels: {app: store-front}
      template:
        metadata:
          labels: {app: store-front}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: storefront}
          containers:
          - name: store-front
            image: store-front:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: Your task
  text: |
    This Deployment has a hard zone constraint, and Kubernetes accepts it. But the skew is far
    above `maxSkew`. Find the mistake and fix it.
  goal:
    pods per zone: 4-4
    hard maxSkew per zone: 1
  hint: |
    Look at the count that the constraint has for each zone. Which pods does it count?
  solution:
  - replace: '{app: storefront}'
    with: '{app: store-front}'
  result: |
    The selector did not match the pods' label. The constraint counted 0 pods in every zone, so
    every zone was allowed.
try: |
  Replace the selector with `labelSelector: {}`. Does an empty selector count every pod, or
  none?
