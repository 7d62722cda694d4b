apiVersion: v1
kind: Service
metadata:
  name: {{ include "starter.fullname" . | quote }}
  labels:
    {{- include "starter.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "starter.selectorLabels" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
