# Shorthand for oracle/volumes.py: that of stories.yml, with `storage` for further objects.
parts:
  - &hard-zone {topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
  - &hard-host {topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}
  - &volume {apiVersion: v1, kind: PersistentVolume}
  - &claim {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}
  - &once {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  - &many {<<: *once, accessModes: [ReadWriteMany]}
  - &local {storageClassName: disk, accessModes: [ReadWriteOnce], local: {path: /mnt/disk}}
  - &share {accessModes: [ReadWriteMany], nfs: {server: files.example.com, path: /}}
  - &immediate
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: disk}
    provisioner: disk.example.com
  - &waiting {<<: *immediate, volumeBindingMode: WaitForFirstConsumer}
  - &mount {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
  - &templates {podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data}, spec: *once}]}
  - &away [scale sts/web --replicas=0, cordon a1, scale sts/web --replicas=2]
stories:
  shared-claim-ties-no-zone:
    nodes: a1 b1 c1
    replicas: 6
    spread: [*hard-zone]
    pod: *mount
    storage: [*immediate, {<<: *claim, spec: *many}]
  claim-takes-a-free-volume:
    nodes: a1 b1
    replicas: 2
    spread: [*hard-zone]
    pod: *mount
    storage:
      - <<: *volume
        metadata: {name: share}
        spec:
          <<: *share
          capacity: {storage: 2Gi}
      - {<<: *claim, spec: {<<: *many, storageClassName: ""}}
  free-volume-too-small:
    nodes: a1 b1
    replicas: 1
    pod: *mount
    storage:
      - <<: *volume
        metadata: {name: share}
        spec:
          <<: *share
          capacity: {storage: 1Gi}
      - {<<: *claim, spec: {<<: *many, storageClassName: ""}}
  local-volumes-run-out:
    kind: StatefulSet
    nodes: a1 b1 c1
    replicas: 3
    workload: {<<: *templates, podManagementPolicy: OrderedReady}
    storage:
      - {<<: *waiting, provisioner: kubernetes.io/no-provisioner}
      - <<: *volume
        metadata: {name: large-a1}
        spec:
          <<: *local
          capacity: {storage: 2Gi}
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a1]}]}]}}
      - <<: *volume
        metadata: {name: large-b1}
        spec:
          <<: *local
          capacity: {storage: 3Gi}
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [b1]}]}]}}
      - <<: *volume
        metadata: {name: small-c1}
        spec:
          <<: *local
          capacity: {storage: 1Gi}
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [c1]}]}]}}
    then: [delete pod web-0]
  class-leaves-out-a-zone:
    kind: StatefulSet
    nodes: a1 b1 c1
    replicas: 3
    spread: [*hard-zone]
    workload: *templates
    storage:
      - <<: *waiting
        allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a, b]}]}]
  claims-kept-on-scale-down:
    kind: StatefulSet
    nodes: a1 b1
    replicas: 2
    spread: [{<<: *hard-zone, nodeTaintsPolicy: Honor}]
    workload: *templates
    storage: [*waiting]
    then: *away
  claims-deleted-on-scale-down:
    kind: StatefulSet
    nodes: a1 b1
    replicas: 2
    spread: [{<<: *hard-zone, nodeTaintsPolicy: Honor}]
    workload: {<<: *templates, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}
    storage: [*waiting]
    then: *away
  one-disk-three-nodes:
    nodes: a1 a2 a3
    replicas: 1
    spread: [*hard-host]
    pod: *mount
    storage: [*waiting, {<<: *claim, spec: *once}]
    then: [scale deploy/web --replicas=3]
  claim-for-one-pod:
    nodes: a1 a2
    replicas: 1
    pod: *mount
    storage: [*waiting, {<<: *claim, spec: {<<: *once, accessModes: [ReadWriteOncePod]}}]
    then: [scale deploy/web --replicas=2]
  ephemeral-claims-meet-the-limit:
    nodes: a1
    replicas: 2
    pod: {volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: *once}}}]}
    storage:
      - *waiting
      - apiVersion: storage.k8s.io/v1
        kind: CSINode
        metadata: {name: a1}
        spec: {drivers: [{name: disk.example.com, nodeID: a1, allocatable: {count: 2}}]}
    then: [scale deploy/web --replicas=3]
