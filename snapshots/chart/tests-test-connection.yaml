apiVersion: v1
kind: Pod
metadata:
  name: {{ print (include "example.fullname" .) "-test" | quote }}
  annotations:
    helm.sh/hook: test
spec:
  restartPolicy: Never
  containers:
    - name: connect
      image: busybox:1.37
      command: [nc, -z, -w, "10", {{ include "example.fullname" . | quote }}, {{ .Values.service.port | quote }}]
