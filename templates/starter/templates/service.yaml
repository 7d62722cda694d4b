[% if has_service %]
apiVersion: v1
kind: Service
metadata:
  name: {{ include "[[ name ]].fullname" . | quote }}
  labels:
    {{- include "[[ name ]].labels" . | nindent 4 }}
spec:
[% if kind == "StatefulSet" %]
  clusterIP: None
[% else %]
  type: {{ .Values.service.type }}
[% endif %]
  selector:
    {{- include "[[ name ]].selectorLabels" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
[% endif %]
