[% if has_service %]
apiVersion: v1
kind: Pod
metadata:
  name: {{ print (include "[[ name ]].fullname" .) "-test" | quote }}
  annotations:
    helm.sh/hook: test
spec:
  restartPolicy: Never
  containers:
    - name: connect
      image: busybox:1.37
      command: [nc, -z, -w, "10", {{ include "[[ name ]].fullname" . | quote }}, {{ .Values.service.[[ "targetPort" if kind == "StatefulSet" else "port" ]] | quote }}]
[% endif %]
