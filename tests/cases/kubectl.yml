# Shorthand for oracle/kubectl_stories.py. A story starts with the nodes a1, b1 and c1, and its
# `objects`. A pair is a command and its manifest. Queries print nothing that chance decides.
shared:
  - &web-pods {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
  - &web-spec {selector: {matchLabels: {app: web}}, template: *web-pods}
  - &apps {apiVersion: apps/v1, metadata: {name: web}}
  - &web {<<: *apps, kind: Deployment, spec: {<<: *web-spec, replicas: 3}}
  - &set {<<: *apps, kind: StatefulSet, spec: {<<: *web-spec, replicas: 3, serviceName: web, podManagementPolicy: Parallel}}
  - &on-a1 {nodeName: a1, containers: [{name: main, image: "main:1"}]}
  - &one {apiVersion: v1, kind: Pod, metadata: {name: one, labels: {tier: cache}}, spec: *on-a1}
  - &two {apiVersion: v1, kind: Pod, metadata: {name: two, labels: {tier: db}}, spec: *on-a1}
  - &three {apiVersion: v1, kind: Pod, metadata: {name: three, labels: {tier: db}}, spec: {<<: *on-a1, nodeName: b1}}
stories:
  delete-by-field:
    objects: [*one, *two, *three]
    then:
      - delete pods --field-selector spec.priority=0
      - delete pod one --now --grace-period=5
      - delete pod one --force --grace-period=5
      - delete pods --all -l tier=db
      - delete pods -l tier=db --field-selector spec.nodeName=a1
      - get pods -o name
      - get pods -o name --field-selector spec.nodeName!=a1,status.phase=Running
      - cordon a1 --overwrite
  drain-some-pods:
    objects: [*one, *two]
    then:
      - drain a1 --force --pod-selector tier=db
      - get pods -o name
      - drain a1 --timeout=30
  drain-a-dead-node:
    objects: [*one]
    then:
      - fail a1
      - delete pod one --grace-period=0 --wait=false
      - get pods -o name
      - drain a1 --force --grace-period=0
      - get pods -o name
  untaint-all:
    then:
      - taint node b1 team=ml:NoSchedule
      - taint nodes --all team-
      - get nodes -o custom-columns=NAME:.metadata.name,TAINTS:.spec.taints
      - taint nodes --all team-
      - label node b1 team=ml
      - label nodes --all team=web
      - get nodes -o name -l team=web
      - label node a1 team-
  apply-keeps-what-others-set:
    objects: [*web]
    then:
      - [apply -f -, {apiVersion: v1, kind: Node, metadata: {name: a1, labels: {team: ml, tier: gold}}}]
      - cordon a1
      - taint node a1 busy=yes:NoSchedule
      - [apply -f -, {apiVersion: v1, kind: Node, metadata: {name: a1, labels: {team: web}}}]
      - get node a1 -o 'custom-columns=TEAM:.metadata.labels.team,TIER:.metadata.labels.tier,HOST:.metadata.labels.kubernetes\.io/hostname,CORDON:.spec.unschedulable'
      - get node a1 -o custom-columns=TAINT:.spec.taints[0].key
      - rollout pause deploy/web
      - patch deploy web -p '{"spec":{"template":{"spec":{"nodeSelector":{"kubernetes.io/hostname":"b1"}}}}}'
      - [apply -f -, {<<: *web, spec: {<<: *web-spec, replicas: 4}}]
      - get deploy web -o custom-columns=PAUSED:.spec.paused,REPLICAS:.spec.replicas
      - rollout resume deploy/web
      - get pods -o custom-columns=NODE:.spec.nodeName
      - [create -f -, *web]
  apply-in-a-namespace:
    objects: [{apiVersion: v1, kind: Namespace, metadata: {name: shop}}]
    then:
      - [apply -n shop -f -, *set]
      - get pods -n shop -o name
      - [apply -n shop -f -, {<<: *web, metadata: {name: web, namespace: default}}]
      - get deploy -A -o name
      - get sts -n shop
  history-has-a-limit:
    objects: [{<<: *web, spec: {<<: *web-spec, replicas: 1, revisionHistoryLimit: 1}}]
    then:
      - set image deploy/web web=web:2
      - set image deploy/web web=web:3 --record
      - rollout history deploy/web
      - rollout undo deploy/web --to-revision=1
      - rollout undo deploy/web --to-revision=3
      - rollout undo deploy/web
      - rollout history deploy/web
      - get deploy -o wide
      - patch deploy web -p '{"spec":{"revisionHistoryLimit":0}}'
      - rollout undo deploy/web
  patch-and-set-resources:
    objects: [*web]
    then:
      - patch deploy web -p '{"spec":{"replicas":3}}'
      - patch deploy web -p '{"spec":{"strategy":{"type":"Recreate"}}}'
      - patch deploy web -p '{"spec":{"selector":{"matchLabels":{"app":"shop"}}}}'
      - patch deploy web --type=merge -p '{"spec":{"template":{"spec":{"containers":[{"name":"web"}]}}}}'
      - patch deploy web -p '{"spec":{"template":{"spec":{"containers":[{"name":"proxy","image":"proxy:1"}]}}}}'
      - get deploy -o wide
      - patch deploy web --type=json -p '[{"op":"remove","path":"/spec/template/spec/containers/0"}]'
      - rollout history deploy/web
      - set resources deploy/web --requests=cpu=2 --limits=cpu=1
      - set resources deploy/web -c other --requests=cpu=1
      - set resources deploy/web -c 'w*' --requests=cpu=5
      - scale deploy/web --current-replicas=2 --replicas=5
      - scale deploy/web --current-replicas=3 --replicas=5
      - get deploy
      - patch node a1 -p '{"spec":{"unschedulable":true}}'
      - get nodes -o name --field-selector spec.unschedulable=true
  own-labels-and-columns:
    objects:
      - {<<: *web, metadata: {name: web, labels: {team: shop}}}
      - apiVersion: v1
        kind: ReplicationController
        metadata: {name: old}
        spec: {replicas: 2, template: {<<: *web-pods, metadata: {labels: {app: old}}}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: batch}
        spec: {parallelism: 2, suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: main, image: "main:1"}]}}}
      - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, labels: {team: shop}}, spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}}
    then:
      - get deploy -l app=web -o name
      - get deploy -l team=shop --show-labels
      - scale deploy -l app=web --replicas=1
      - scale rc -l app=old --replicas=4
      - get rc -o wide
      - get jobs
      - patch pdb web -p '{"spec":{"minAvailable":1}}'
      - get pdb -l team=shop
  daemon-set-surge:
    objects:
      - <<: *apps
        kind: DaemonSet
        spec: {<<: *web-spec, updateStrategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}}
    then:
      - set resources ds/web --requests=cpu=5
      - get ds -o wide
      - set image ds/web web=web:2
      - get pods --field-selector status.phase=Pending -o custom-columns=IMAGE:.spec.containers[0].image
      - get pods --field-selector status.phase=Running -o custom-columns=IMAGE:.spec.containers[0].image
      - rollout undo ds/web
      - get pods -o custom-columns=IMAGE:.spec.containers[0].image
