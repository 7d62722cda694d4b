{{ if hasKey . "chartgenInner" }}{{/* chartgen: this line and the matching else add GPU access to the output */ -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-agent
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
        - name: agent
          image: {{ .Values.image }}
{{ else }}{{ include (print .Template.BasePath "/chartgen/_engine.tpl") (dict "root" . "file" "agent.yaml") }}{{ end -}}
