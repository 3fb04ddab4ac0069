apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "wiki.fullname" . }}
  labels: {{- include "wiki.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels: {{- include "wiki.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "wiki.labels" . | nindent 8 }}
      annotations:
        checksum/config: {{ include (print .Template.BasePath "/configmap.yaml") . | sha256sum }}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "wiki.selectorLabels" . | nindent 20 }}
      containers:
        - name: wiki
          image: {{ .Values.image }}:{{ .Chart.AppVersion }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: uploads, mountPath: /var/lib/wiki}
            - {name: config, mountPath: /etc/wiki}
      volumes:
        - name: uploads
          persistentVolumeClaim:
            claimName: {{ include "wiki.fullname" . }}
        - name: config
          configMap:
            name: {{ include "wiki.fullname" . }}
