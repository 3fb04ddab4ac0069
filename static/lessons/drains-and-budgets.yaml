lesson: 1
title: Drains and disruption budgets
scenario:
  commands:
  - kubectl drain -l topology.kubernetes.io/zone=zone-c
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 6
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            nodeTaintsPolicy: Honor
            labelSelector:
              matchLabels: {app: web}
          - topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels: {app: web}
          containers:
          - name: web
            image: web:1.0
            resources:
              requests: {cpu: 4, memory: 16Gi}
pages:
- title: A drain with no budget
  text: |
    A **drain** empties a node for maintenance. It marks the node unschedulable, and then
    **evicts** each pod: it asks Kubernetes to stop it. Here both nodes of zone-c are drained.
  light: [zone-c]
  result: |
    The drain does not wait for the replacements to be ready, so two pods are down at once.
  expect:
    fewest running: 4
    running: 6
- title: Write a budget
  text: |
    A **PodDisruptionBudget** refuses an eviction that would leave fewer than `minAvailable` pods
    ready.

    Add one named `web`, so that five pods keep running. Its `apiVersion` is `policy/v1`. Its
    `spec` needs `minAvailable` and the same `selector` as the Deployment.
  light: [zone-c]
  goal:
    pods per zone before commands: 2-2-2
    fewest running: at least 5
    stuck commands: 0
    pods in zone-c: 0
    hard maxSkew per zone: 1
  hint: |
    Write it above the Deployment, with a line of `---` between them. Like the Deployment, it
    needs `apiVersion`, `kind`, `metadata` and `spec`.
  solution:
  - above: 'apiVersion: apps/v1'
    add: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: web
      spec:
        minAvailable: 5
        selector:
          matchLabels: {app: web}
      ---
  result: |
    The drain waits until the first replacement is ready, and only then evicts the second pod.
  links:
  - title: Disruptions
    url: https://kubernetes.io/docs/concepts/workloads/pods/disruptions/
- title: A drain that never finishes
  text: |
    An unschedulable node is tainted too. Here is the same drain and budget, without
    `nodeTaintsPolicy: Honor` in the hard zone constraint.
  edit:
  - remove: 'nodeTaintsPolicy: Honor'
  light: [zone-c, Pending]
  lines: '- topologyKey: topology.kubernetes.io/zone'
  result: |
    The constraint allows the first replacement only in zone-c, which is unschedulable. That pod
    stays Pending, so the budget refuses the second eviction. The drain never finishes.
  expect:
    stuck commands: 1
    pending: 1
- title: A failure, with a budget
  text: |
    `Honor` is back, and the budget still has `minAvailable: 5`. This time zone-c fails. How many
    pods are running at the worst moment?
  scenario:
    commands:
    - fail nodes -l topology.kubernetes.io/zone=zone-c
  edit:
  - below: 'whenUnsatisfiable: DoNotSchedule'
    add: 'nodeTaintsPolicy: Honor'
  light: [zone-c]
  lines: 'minAvailable: 5'
  choices:
  - Four
  - Five
  - Six
  answer: 1
  result: |
    Four. A budget limits only evictions, and cannot prevent a failure. The spread decides how
    many pods a failure stops.
  expect:
    fewest running: 4
try: |
  Go back to the second page and give your budget `minAvailable: 6`. Can the drain finish?
