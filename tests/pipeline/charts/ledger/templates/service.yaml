apiVersion: v1
kind: Service
metadata:
  name: {{ include "ledger.fullname" . }}-headless
spec:
  clusterIP: None
  selector: {{- include "ledger.selectorLabels" . | nindent 4 }}
  ports:
    - {name: peer, port: 7000}
