apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.fullname" . }}
  labels: {{- include "shop.labels" . | nindent 4 }}
  annotations:
    skewlab/expect: "fewest running after losing any zone: at least 2"
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  selector:
    matchLabels: {{- include "shop.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "shop.labels" . | nindent 8 }}
    spec:
      containers:
        - name: shop
          image: {{ .Values.image }}:{{ .Chart.AppVersion }}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /ready, port: http}
          resources: {{- toYaml .Values.resources | nindent 12 }}
      topologySpreadConstraints:
        {{- range .Values.topologySpreadConstraints }}
        - {{ toYaml . | indent 10 | trim }}
          labelSelector:
            matchLabels: {{- include "shop.selectorLabels" $ | nindent 14 }}
        {{- end }}
