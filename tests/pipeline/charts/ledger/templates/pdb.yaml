apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "ledger.fullname" . }}
spec:
  {{- toYaml .Values.podDisruptionBudget | nindent 2 }}
  selector:
    matchLabels: {{- include "ledger.selectorLabels" . | nindent 6 }}
