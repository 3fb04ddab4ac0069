apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "ledger.fullname" . }}
  labels: {{- include "ledger.labels" . | nindent 4 }}
spec:
  serviceName: {{ include "ledger.fullname" . }}-headless
  replicas: {{ .Values.replicaCount }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "ledger.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "ledger.labels" . | nindent 8 }}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector:
            matchLabels: {{- include "ledger.selectorLabels" . | nindent 14 }}
      containers:
        - name: ledger
          image: {{ .Values.image }}:{{ .Chart.AppVersion }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: {{ include "ledger.fullname" . }}
        resources:
          requests:
            storage: {{ .Values.persistence.size }}
