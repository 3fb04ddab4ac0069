lesson: 1
title: Priority and placeholders
scenario:
  cluster: 3x1
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: llm
    spec:
      replicas: 3
      selector:
        matchLabels: {app: llm}
      template:
        metadata:
          labels: {app: llm}
        spec:
          topologySpreadConstraints:
          - topologyKey: topology.kubernetes.io/zone
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels: {app: llm}
          containers:
          - name: llm
            image: llm:1.0
            resources:
              limits: {nvidia.com/gpu: 4}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: spare
    spec:
      replicas: 3
      selector:
        matchLabels: {app: spare}
      template:
        metadata:
          labels: {app: spare}
        spec:
          containers:
          - name: pause
            image: registry.k8s.io/pause:3.10
            resources:
              limits: {nvidia.com/gpu: 4}
  commands:
  - kubectl scale deployment/llm --replicas=5
pages:
- title: Room that is kept free
  text: |
    A GPU node takes minutes to start. So teams run **placeholders**: pods that do nothing, and keep
    room ready. Here `spare` holds half of each node. Then `llm` grows from three pods to five.
  light: [Pending]
  result: |
    Both new pods are Pending. All pods have priority 0, so the scheduler will not remove one for
    another.
  expect:
    running of app=llm: 3
    pending of app=llm: 2
- title: A lower priority
  text: |
    A PriorityClass gives the placeholders priority -10. A pod that fits nowhere may **preempt** pods
    of lower priority: the scheduler deletes them to make room.
  edit:
  - above: |
      containers:
      - name: pause
    add: 'priorityClassName: placeholder'
  - replace: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: spare
    with: |
      apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata:
        name: placeholder
      value: -10
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: spare
  lines: priorityClassName
  light: [Pending]
  result: |
    Each new pod preempts one placeholder, and its node holds the room until that one has stopped. Now
    two placeholders are Pending. A node autoscaler would add a node for them, while `llm` already runs.
  expect:
    running of app=llm: 5
    pending of app=llm: 0
    pending of app=spare: 2
  compare: true
- title: Does a budget protect them?
  text: |
    A PodDisruptionBudget now says that all three placeholders must stay available. What happens when
    `llm` grows?
  edit:
  - above: 'apiVersion: scheduling.k8s.io/v1'
    add: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: spare
      spec:
        minAvailable: 3
        selector:
          matchLabels: {app: spare}
      ---
  lines: minAvailable
  choices:
  - The new pods stay Pending
  - The placeholders are still preempted
  answer: 2
  result: |
    The scheduler prefers victims that break no budget. If there are none, it preempts anyway. Only a
    priority as high as the new pod's protects a pod.
  expect:
    running of app=llm: 5
    running of app=spare: 1
  links:
  - title: Pod Priority and Preemption
    url: https://kubernetes.io/docs/concepts/scheduling-eviction/pod-priority-preemption/
try: |
  Open **What if…** and type `scale deploy/llm --replicas=7`. How many pods can preemption make room for?
