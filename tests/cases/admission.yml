# Shorthand for oracle/admission.py.
parts:
  - &port {containerPort: 80, hostPort: 80}
  - &mount {volumeMounts: [{name: data, mountPath: /data}]}
  - &one-cpu {resources: {requests: {cpu: "1"}}}
  - &range {apiVersion: v1, kind: LimitRange, metadata: {name: limits}}
  - &quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}}
  - &kata
    apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: kata}
    handler: kata
    overhead: {podFixed: {cpu: 250m}}
    scheduling: {nodeSelector: {runtime: kata}, tolerations: [{key: kata, operator: Exists}]}
  - &gold {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: gold}, value: 100}
  - &clash
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [app]}
  - &gated {nodeName: a1, schedulingGates: [{name: wait}]}
  - &disrupted [{type: DisruptionTarget, status: "True"}]
  - &spread
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        labelSelector: {matchLabels: {app: web}}

validation:
  host-port-twice: {container: {ports: [*port, {containerPort: 81, hostPort: 80}]}}
  host-port-in-two-protocols: {container: {ports: [*port, {<<: *port, protocol: UDP}]}}
  host-port-in-init-container-too:
    container: {ports: [*port]}
    pod: {initContainers: [{name: init, image: init, restartPolicy: Always, ports: [*port]}]}
  host-network-other-port: {pod: {hostNetwork: true}, container: {ports: [{containerPort: 80, hostPort: 81}]}}
  host-network-other-port-in-pod: {kind: Pod, pod: {hostNetwork: true}, container: {ports: [{containerPort: 80, hostPort: 81}]}}
  host-network-same-port: {pod: {hostNetwork: true}, container: {ports: [{containerPort: 80}]}}
  pod-level-gpu: {pod: {resources: {limits: {nvidia.com/gpu: 1}}}}
  pod-level-below-containers: {pod: {resources: {requests: {cpu: 500m}}}, container: *one-cpu}
  pod-level-limit-below-container: {pod: {resources: {limits: {cpu: "1"}}}, container: {resources: {requests: {cpu: 500m}, limits: {cpu: "2"}}}}
  pod-level-above-containers: {pod: {resources: {requests: {cpu: "2"}}}, container: *one-cpu}
  on-delete-with-rolling-update: {kind: StatefulSet, spec: {updateStrategy: {type: OnDelete, rollingUpdate: {partition: 1}}}}
  daemon-on-delete-with-rolling-update: {kind: DaemonSet, spec: {updateStrategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 1}}}}
  daemon-surge-and-default-unavailable: {kind: DaemonSet, spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}}}
  daemon-surge-alone: {kind: DaemonSet, spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
  mount-without-volume: {container: *mount}
  mount-of-volume: {container: *mount, pod: {volumes: [{name: data, emptyDir: {}}]}}
  stateful-mount-without-volume: {kind: StatefulSet, container: *mount}
  mount-of-claim-template:
    kind: StatefulSet
    container: *mount
    spec:
      volumeClaimTemplates:
        - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  stateful-name-with-dots: {kind: StatefulSet, name: web.v1}
  deployment-name-with-dots: {name: web.v1}
  affinity-key-twice-in-template: {pod: *clash}
  affinity-key-twice-in-pod: {kind: Pod, pod: *clash}
  node-name-with-gates-in-template: {pod: *gated}
  node-name-with-gates-in-pod: {kind: Pod, pod: *gated}
  negative-backoff-limit: {kind: Job, spec: {backoffLimit: -1}}
  failure-policy-with-restarts:
    kind: Job
    pod: {restartPolicy: OnFailure}
    spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: *disrupted}]}}
  failure-policy-replacing-terminating:
    kind: Job
    spec: {podReplacementPolicy: TerminatingOrFailed, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: *disrupted}]}}

pods:
  defaults: {with: [{<<: *range, spec: {limits: [{type: Container, default: {cpu: "2"}, defaultRequest: {cpu: 500m, memory: 1Gi}}]}}]}
  defaults-from-bounds: {with: [{<<: *range, spec: {limits: [{type: Container, max: {cpu: "2"}, min: {memory: 1Gi}}]}}]}
  own-limit-is-the-request:
    container: {resources: {limits: {cpu: "1"}}}
    with: [{<<: *range, spec: {limits: [{type: Container, defaultRequest: {cpu: 500m}}]}}]
  request-above-default-limit: {container: *one-cpu, with: [{<<: *range, spec: {limits: [{type: Container, default: {cpu: 500m}}]}}]}
  below-minimum: {container: *one-cpu, with: [{<<: *range, spec: {limits: [{type: Container, min: {cpu: "2"}}]}}]}
  above-maximum:
    container: {resources: {limits: {cpu: "4"}}}
    with: [{<<: *range, spec: {limits: [{type: Container, max: {cpu: "2"}}]}}]
  pod-maximum-without-limit: {container: *one-cpu, with: [{<<: *range, spec: {limits: [{type: Pod, max: {cpu: "2"}}]}}]}
  pod-minimum-without-request: {with: [{<<: *range, spec: {limits: [{type: Pod, min: {cpu: "2"}}]}}]}
  above-ratio:
    container: {resources: {requests: {cpu: "1"}, limits: {cpu: "4"}}}
    with: [{<<: *range, spec: {limits: [{type: Container, maxLimitRequestRatio: {cpu: "2"}}]}}]
  ratio-without-limit: {container: *one-cpu, with: [{<<: *range, spec: {limits: [{type: Container, maxLimitRequestRatio: {cpu: "2"}}]}}]}
  quota-needs-requests: {with: [{<<: *quota, spec: {hard: {requests.cpu: "2", limits.memory: 1Gi}}}]}
  quota-exceeded: {container: *one-cpu, with: [{<<: *quota, spec: {hard: {cpu: 500m, pods: "0"}}}]}
  gpu-quota-exceeded:
    container: {resources: {limits: {nvidia.com/gpu: 2}}}
    with: [{<<: *quota, spec: {hard: {requests.nvidia.com/gpu: "1"}}}]
  quota-of-other-scope: {container: *one-cpu, with: [{<<: *quota, spec: {hard: {pods: "0"}, scopes: [BestEffort]}}]}
  quota-of-own-scope: {with: [{<<: *quota, spec: {hard: {pods: "0"}, scopes: [BestEffort, NotTerminating]}}]}
  quota-of-own-class:
    pod: {priorityClassName: gold}
    with:
      - *gold
      - <<: *quota
        spec: {hard: {pods: "0"}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [gold]}]}}
  runtime-class: {container: *one-cpu, pod: {runtimeClassName: kata}, with: [*kata]}
  runtime-class-other-selector: {pod: {runtimeClassName: kata, nodeSelector: {runtime: runc}}, with: [*kata]}
  runtime-class-other-overhead: {pod: {runtimeClassName: kata, overhead: {cpu: "1"}}, with: [*kata]}
  overhead-without-class: {pod: {overhead: {cpu: "1"}}}
  priority-without-class: {pod: {priority: 1000}}
  priority-of-class: {pod: {priority: 100, priorityClassName: gold}, with: [*gold]}
  priority-unlike-class: {pod: {priority: 7, priorityClassName: gold}, with: [*gold]}
  policy-without-class: {pod: {preemptionPolicy: Never}}
  namespace-selector: {annotations: {scheduler.alpha.kubernetes.io/node-selector: "pool=shop, disk=ssd"}}
  namespace-selector-conflict: {annotations: {scheduler.alpha.kubernetes.io/node-selector: pool=shop}, pod: {nodeSelector: {pool: batch}}}

stories:
  job-past-backoff-limit: {kind: Job, nodes: a1 b1, pod: *spread, spec: {parallelism: 4, backoffLimit: 1}, then: [drain NAME-a1]}
  job-at-backoff-limit: {kind: Job, nodes: a1 b1, pod: *spread, spec: {parallelism: 4, backoffLimit: 2}, then: [drain NAME-a1]}
  job-ignores-disruption:
    kind: Job
    nodes: a1 b1
    pod: *spread
    spec: &ignoring {parallelism: 2, backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: *disrupted}]}}
    then: [drain NAME-a1]
  job-deletion-is-no-disruption: {kind: Job, nodes: a1 b1, pod: *spread, spec: *ignoring, then: [drain NAME-a1 --disable-eviction]}
  job-fails-on-disruption:
    kind: Job
    nodes: a1 b1
    pod: *spread
    spec: {parallelism: 2, podFailurePolicy: {rules: [{action: FailJob, onPodConditions: *disrupted}]}}
    then: [drain NAME-a1]
  job-fails-on-exit-code:
    kind: Job
    nodes: a1 b1
    pod: *spread
    spec: {parallelism: 2, podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [42]}}]}}
    then: [drain NAME-a1]
  job-loses-an-index:
    kind: Job
    nodes: a1 b1
    pod: *spread
    spec: {parallelism: 4, completions: 4, completionMode: Indexed, backoffLimitPerIndex: 0}
    then: [drain NAME-a1]
  job-replaces-terminating: {kind: Job, nodes: a1 b1, pod: *spread, spec: {parallelism: 2}, then: [fail NAME-a1]}
  job-waits-for-failed: {kind: Job, nodes: a1 b1, pod: *spread, spec: {parallelism: 2, podReplacementPolicy: Failed}, then: [fail NAME-a1]}
  quota-caps-scale-up:
    nodes: a1 b1
    pod: *spread
    container: *one-cpu
    spec: {replicas: 2}
    with: [{<<: *quota, spec: {hard: {requests.cpu: "4"}}}]
    then: [scale deploy/web --replicas=6 -n NAME]
  quota-frees-after-drain:
    nodes: a1 b1
    pod: *spread
    spec: {replicas: 4}
    with: [{<<: *quota, spec: {hard: {pods: "4"}}}]
    then: [drain NAME-a1]
  quota-blocks-surge:
    nodes: a1 b1
    pod: *spread
    spec: {replicas: 2, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
    with: [{<<: *quota, spec: {hard: {pods: "2"}}}]
    then: [rollout restart deploy/web -n NAME]
  default-requests-fill-nodes:
    nodes: a1 b1
    spec: {replicas: 6}
    with: [{<<: *range, spec: {limits: [{type: Container, defaultRequest: {cpu: "3"}}]}}]
