lesson: 1
title: One node fails under a training job
scenario:
  cluster: 2x1x4
  manifests: |
    apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet
    metadata:
      name: train
    spec:
      replicatedJobs:
      - name: workers
        template:
          spec:
            parallelism: 4
            completions: 4
            backoffLimit: 0
            template:
              spec:
                affinity:
                  nodeAffinity:
                    preferredDuringSchedulingIgnoredDuringExecution:
                    - weight: 100
                      preference:
                        matchExpressions:
                        - {key: topology.kubernetes.io/zone, operator: In, values: [zone-a]}
                containers:
                - name: train
                  image: train:1.0
                  resources:
                    limits: {nvidia.com/gpu: 8}
  commands:
  - fail gpu-a1-1
pages:
- title: Make your guess
  text: |
    Four workers train one model, and each step needs all four. They cannot take in a new worker
    without starting again, so the Job has `backoffLimit: 0`.

    The node gpu-a1-1 fails, and four nodes in zone-b are free. How many workers run ten minutes later?
  choices: [Four, Three, None]
  answer: 3
  light: [gpu-a1-1]
  lines: 'backoffLimit: 0'
  result: |
    For more than five minutes, three workers hold their GPUs and wait. Then the fourth is evicted, its
    Job fails, and the JobSet fails with it. By default it never restarts.
  expect:
    running before commands: 4
    running: 0
  links:
  - title: JobSet
    url: https://jobset.sigs.k8s.io/
- title: Allow restarts
  text: |
    With `maxRestarts`, the JobSet makes its Jobs again when one fails. The program can then go on from
    its last checkpoint.
  edit:
  - above: 'replicatedJobs:'
    add: |
      failurePolicy:
        maxRestarts: 3
  lines: 'failurePolicy:'
  light: [gpu-a1-1]
  result: |
    Still nothing runs. A Job is made again only once its old pods are gone, and the pod on the dead
    node stays Terminating: no kubelet confirms that it has stopped.
  expect:
    running: 0
    terminating: 1
- title: Remove the dead node
  text: |
    Someone, or a repair controller, deletes the Node.
  scenario:
    commands:
    - fail gpu-a1-1
    - delete node gpu-a1-1
  from: last command
  compare: true
  result: |
    The old pod is collected, and all four workers start again. One of them is now in zone-b, so every
    step of the training crosses zones.
  expect:
    running: 4
    terminating: 0
    pods in zone-b: 1
try: |
  Replace both commands with `fail gpu-a1-1 --delete`, as when a cloud removes a dead machine. How
  much sooner does the job run again?
