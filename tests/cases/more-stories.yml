# Shorthand for oracle/stories.py, as in stories.yml.
rules:
  - &hard-zone {topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
  - &soft-host {topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  - &own-host {labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}
  - &one-a-node {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [*own-host]}}}
  - &six a1 a2 b1 b2 c1 c2
stories:
  undo-frees-a-stalled-rollout:
    nodes: a1 b1 c1
    replicas: 3
    pod: *one-a-node
    then: [set image deploy/web web=example/web:2, rollout undo deploy/web]
  scale-in-a-stalled-rollout:
    nodes: a1 b1 c1
    replicas: 3
    pod: *one-a-node
    then: [set image deploy/web web=example/web:2, scale deploy/web --replicas=6]
  recreate-waits-for-a-dead-node:
    nodes: a1 b1 c1
    replicas: 3
    spread: [*hard-zone]
    workload: {strategy: {type: Recreate}}
    then: [fail c1, rollout restart deploy/web]
  no-execute-taint-leaves-pending:
    nodes: a1 b1 c1
    replicas: 6
    spread: [*hard-zone]
    then: ["taint node c1 repair=yes:NoExecute"]
  ordered-set-cannot-grow-past-a-stuck-pod:
    kind: StatefulSet
    nodes: a1 b1 c1
    replicas: 3
    spread: [*hard-zone]
    then: [fail c1, scale sts/web --replicas=5]
  parallel-set-grows-past-a-stuck-pod:
    kind: StatefulSet
    nodes: a1 b1 c1
    replicas: 3
    spread: [{<<: *hard-zone, nodeTaintsPolicy: Honor}]
    workload: {podManagementPolicy: Parallel}
    then: [fail c1, scale sts/web --replicas=5]
  percentage-budget-blocks-a-drain:
    nodes: a1 b1 c1
    replicas: 9
    spread: [*hard-zone]
    budget: {maxUnavailable: 20%}
    then: [drain c1]
  uncordon-ends-the-wait:
    nodes: *six
    replicas: 6
    spread: [*hard-zone, *soft-host]
    then: [drain c1 c2, uncordon c1]
  relabelled-zone-frees-pending-pods:
    nodes: a1 b1 c1
    replicas: 3
    spread: [*hard-zone]
    then: [cordon c1, scale deploy/web --replicas=7, label node c1 topology.kubernetes.io/zone-]
