{{ if hasKey . "chartgenInner" }}{{/* chartgen: this line and the matching else add GPU access to the output */ -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-server
spec:
  replicas: 2
  selector:
    matchLabels: {app: server}
  template:
    metadata:
      labels: {app: server}
    spec:
      containers:
        - name: server
          image: {{ .Values.image }}
{{ else }}{{ include (print .Template.BasePath "/chartgen/_engine.tpl") (dict "root" . "file" "server.yaml") }}{{ end -}}
