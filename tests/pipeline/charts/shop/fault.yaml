autoscaling:
  minReplicas: 3
