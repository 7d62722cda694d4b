{{- if not .Values.secret.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "chart.prefix" . }}server
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "chart.labels" . | nindent 4 }}
stringData:
  token: {{ required "Set secret.data.token, or secret.existingSecret." .Values.secret.data.token | quote }}
{{- end }}
