# A database pod must return to the zone that holds its disk, where a peer now runs.
# A volume does not narrow the zones that are counted, so the empty zone keeps the pod Pending.
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-2}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: disk-2}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - {key: topology.kubernetes.io/zone, operator: In, values: [zone-a]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-db-2}
spec:
  volumeName: disk-2
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: db-0, labels: {app: db}}
spec: {nodeName: gpu-a1, containers: [{name: db, image: db}]}
---
apiVersion: v1
kind: Pod
metadata: {name: db-1, labels: {app: db}}
spec: {nodeName: gpu-b1, containers: [{name: db, image: db}]}
---
apiVersion: v1
kind: Pod
metadata: {name: db-2, labels: {app: db}}
spec:
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchLabels: {app: db}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data-db-2}
  containers:
  - {name: db, image: db}
