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
- title: A default constraint
  text: |
    The scheduler's configuration can replace the built-in default constraints. A default
    constraint has no `labelSelector`. It counts the pods of the same ReplicaSet, StatefulSet or
    Service.
  lines: 'defaultConstraints:'
  result: |
    The Deployment has no constraint of its own. The zones still get 5-5, although zone-a has more
    nodes.
  expect:
    pods per zone: 5-5
  links:
  - title: Pod Topology Spread Constraints
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/topology-spread-constraints/
- title: Your own constraint turns it off
  text: |
    Now the Deployment has a soft host constraint.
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
    Defaults apply only to pods that have no constraint. Nothing limits the skew of the zones now,
    and they get 8-2.
  expect:
    pods per zone: 8-2
  compare: true
- title: It does not apply to a Job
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
    The default constraint has no selector for these pods, so it does not apply. The zones get 8-2
    again.
  expect:
    pods per zone: 8-2
- title: Unless a Service selects the pods
  text: |
    Now a Service selects the Job's pods.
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
    The default constraint uses the Service's selector, and the zones get 5-5.
  expect:
    pods per zone: 5-5
  compare: true
try: |
  Change the default to `ScheduleAnyway`. Is a soft default enough on this cluster? Many managed
  clusters do not let you configure the scheduler, so check yours first.
