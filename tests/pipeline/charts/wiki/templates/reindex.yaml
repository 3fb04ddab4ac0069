apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "wiki.fullname" . }}-reindex
spec:
  schedule: "17 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: reindex
              image: {{ .Values.image }}:{{ .Chart.AppVersion }}
              args: [reindex]
