apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "wiki.fullname" . }}
spec:
  {{- toYaml .Values.podDisruptionBudget | nindent 2 }}
  selector:
    matchLabels: {{- include "wiki.selectorLabels" . | nindent 6 }}
