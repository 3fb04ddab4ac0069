apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "wiki.fullname" . }}
data:
  wiki.toml: |
    uploads = "/var/lib/wiki"
