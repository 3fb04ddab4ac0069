skewlab: 1
step: 4
view: compare
explain: default/web-1
groupBy:
  - topology.kubernetes.io/zone
unfolded:
  - topology.kubernetes.io/zone: east
pages:
  - of:
      topology.kubernetes.io/zone: east
    number: 1
allWorkloads: true
boxes: label=app
seed: "18446744073709551615"
timing:
  startMinMs: 500
  startMaxMs: 4000
  stopMs: 2000
assume:
  kind: StatefulSet
  replicas: 3
manifests: |
  # Zonen für alle: 区
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector: {matchLabels: {app: web}}
commands:
  - scale sts/web --replicas=5
  - |-
    apply -f - <<EOF
    {apiVersion: v1, kind: Pod, metadata: {name: extra}, spec: {containers: [{name: c, image: c}]}}
    EOF
pins:
  - pod: default/StatefulSet/web/0
    node: west-1
vacant:
  - topology.kubernetes.io/zone: north
    topology.kubernetes.io/rack: null
nodes: |
  apiVersion: v1
  kind: Node
  metadata: {name: east-1, labels: {topology.kubernetes.io/zone: east}}
  status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}
  ---
  apiVersion: v1
  kind: Node
  metadata: {name: west-1, labels: {topology.kubernetes.io/zone: west}}
  status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}
compare:
  cluster: 4x2x3
  manifests: "# Pinned\n\u001b"
