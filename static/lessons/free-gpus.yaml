lesson: 1
title: Why free GPUs are not enough
scenario:
  cluster: 1x2x3
  manifests: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: notebook
    spec:
      replicas: 2
      selector:
        matchLabels: {app: notebook}
      template:
        metadata:
          labels: {app: notebook}
        spec:
          topologySpreadConstraints:
            - topologyKey: topology.kubernetes.io/rack
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector:
                matchLabels: {app: notebook}
          containers:
          - name: notebook
            image: notebook:1.0
            resources:
              limits: {nvidia.com/gpu: 1}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: train
      labels:
        kueue.x-k8s.io/queue-name: gpus
    spec:
      parallelism: 3
      completions: 3
      template:
        metadata:
          labels: {app: train}
          annotations:
            kueue.x-k8s.io/podset-required-topology: topology.kubernetes.io/rack
        spec:
          restartPolicy: Never
          containers:
          - name: train
            image: train:1.0
            resources:
              limits: {nvidia.com/gpu: 8}
pages:
- title: Make your guess
  text: |
    Two racks have 48 GPUs. Two notebooks take one GPU each, in different racks. A training job
    needs three pods of 8 GPUs, and asks Kueue to keep them in one rack. How many of its pods run?
  lines: kueue.x-k8s.io/podset-required-topology
  choices: [All three, Two, None]
  answer: 3
  result: |
    **46** GPUs are free and the job needs **24**, but each rack has only two whole free nodes. Kueue
    admits all of a job's pods or none, so the job waits.

    This is **fragmentation**. The job could use 16 GPUs of the best rack. The other free ones are
    **stranded**.
  expect:
    running of app=notebook: 2
    running of app=train: 0
- title: Let the job spread out
  text: With a preferred topology, Kueue tries one rack first, and then the whole zone.
  edit:
  - replace: podset-required-topology
    with: podset-preferred-topology
  lines: kueue.x-k8s.io/podset-preferred-topology
  compare: true
  result: |
    The job starts, with two pods in one rack and one in the other. Its pods now exchange data between
    racks, which can slow every step of the training.
  expect:
    running of app=train: 3
    most per rack of app=train: 2
- title: Pack the small pods
  text: |
    The job requires one rack again. The notebooks now have pod affinity in place of their spread
    constraint, so they share a node.
  edit:
  - replace: podset-preferred-topology
    with: podset-required-topology
  - above: 'topologySpreadConstraints:'
    add: |
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: {app: notebook}
  - remove: 'topologySpreadConstraints:'
  lines: 'podAffinity:'
  compare: true
  result: |
    The same number of GPUs was free, but now a whole rack was among them. Spreading protects small pods
    from a failure. Packing them keeps room for large jobs.
  expect:
    running of app=train: 3
    most per rack of app=train: 3
try: |
  Go back to the first page, and drag a node into the other rack. Does the job start?
