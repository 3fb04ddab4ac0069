# Stories that end in two ways on a real cluster, because two loops of the node controller race.
rules:
  - &hard-zone {topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
  - &own-host {labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}
  - &one-a-node {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [*own-host]}}}
stories:
  third-failure-in-a-small-zone-evicts-nothing:
    nodes: a1 a2 a3 a4 b1
    replicas: 5
    pod: *one-a-node
    then: [fail a1 a2, fail a3]
  last-node-to-fail-keeps-its-pods:
    nodes: a1 b1
    replicas: 2
    spread: [*hard-zone]
    then: [fail a1, fail b1]
