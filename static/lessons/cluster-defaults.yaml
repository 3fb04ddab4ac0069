lesson: 1
title: Defaults for the whole cluster
scenario:
  cluster: uneven-zones
  manifests: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - pluginConfig:
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 10
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: A constraint for everyone
  text: |
    Whoever runs the scheduler can replace its built-in defaults with a list. A default has no
    selector: it counts the pods of the same ReplicaSet, StatefulSet or Service.
  lines: 'defaultConstraints:'
  result: |
    The Deployment has no constraint of its own, and still lands 5-5 on this uneven cluster.
  expect:
    pods per zone: 5-5
- title: Your own constraint turns it off
  text: |
    Give the Deployment a soft host constraint.
  edit:
  - above: 'containers:'
    add: |
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: web}
  light: [zone-a]
  lines: 'topologySpreadConstraints:'
  result: |
    Defaults reach only pods with no constraint at all. The zone constraint is gone, and the pods
    follow the nodes: 8-2.
  expect:
    pods per zone: 8-2
  compare: true
- title: A Job is missed
  text: |
    These pods have no constraint, but they belong to a Job, and no Service selects them.
  scenario:
    manifests: |
      apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      profiles:
      - pluginConfig:
        - name: PodTopologySpread
          args:
            defaultingType: List
            defaultConstraints:
            - topologyKey: topology.kubernetes.io/zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: report
      spec:
        parallelism: 10
        template:
          metadata:
            labels: {app: report}
          spec:
            restartPolicy: Never
            containers:
            - name: report
              image: report:1.0
              resources:
                requests: {cpu: 4, memory: 16Gi}
  light: [zone-a]
  lines: 'kind: Job'
  result: |
    The default has nothing to count by, so it does not apply: 8-2 again.
  expect:
    pods per zone: 8-2
- title: A Service brings it in
  text: |
    Add a Service that selects the Job's pods.
  edit:
  - above: 'apiVersion: batch/v1'
    add: |
      apiVersion: v1
      kind: Service
      metadata:
        name: report
      spec:
        selector: {app: report}
        ports: [{port: 80}]
      ---
  lines: 'selector: {app: report}'
  result: |
    The default borrows the Service's selector, and the pods land 5-5.
  expect:
    pods per zone: 5-5
  compare: true
try: |
  Change the default to `ScheduleAnyway`. Is a soft default enough on this cluster? Managed
  clusters seldom let you configure the scheduler, so check yours before you rely on one.
