apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: {{ include "ledger.fullname" . }}
provisioner: {{ .Values.storageClass.provisioner }}
volumeBindingMode: {{ .Values.storageClass.volumeBindingMode }}
