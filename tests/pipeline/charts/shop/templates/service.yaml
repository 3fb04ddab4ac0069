apiVersion: v1
kind: Service
metadata:
  name: {{ include "shop.fullname" . }}
spec:
  selector: {{- include "shop.selectorLabels" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
