{{ if hasKey . "chartgenInner" }}{{/* chartgen: this line and the matching else add GPU access to the output */ -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {app: inference}
  template:
    metadata:
      labels: {app: inference}
    spec:
      containers:
        - name: server
          image: example.com/inference:1.0
          {{- if and .Values.gpu.enabled (not .Values.gpu.draEnabled) }}
          resources:
            limits:
              {{ .Values.gpu.type }}.com/gpu: {{ .Values.gpu.number }}
          {{- end }}
{{ else }}{{ include (print .Template.BasePath "/chartgen/_engine.tpl") (dict "root" . "file" "deployment.yaml") }}{{ end -}}
