apiVersion: v1
kind: Pod
metadata:
  name: {{ include "shop.fullname" . }}-test
  labels: {{- include "shop.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: test
spec:
  restartPolicy: Never
  containers:
    - name: probe
      image: example/probe:1
      args: [{{ include "shop.fullname" . | quote }}]
