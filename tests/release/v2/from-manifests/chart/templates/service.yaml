apiVersion: v1
kind: Service
metadata:
  name: {{ include "chart.prefix" . }}server
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "chart.labels" . | nindent 4 }}
spec:
  selector:
    app: {{ include "chart.prefix" . }}server
  ports:
    - port: 8000
  {{- if hasKey .Values.service "type" }}
  type: {{ .Values.service.type | quote }}
  {{- end }}
