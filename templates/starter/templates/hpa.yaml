[% if has_service %]
{{- if .Values.autoscaling.enabled }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ include "[[ name ]].fullname" . | quote }}
  labels:
    {{- include "[[ name ]].labels" . | nindent 4 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: [[ kind ]]
    name: {{ include "[[ name ]].fullname" . | quote }}
  minReplicas: {{ .Values.autoscaling.minReplicas }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas }}
  metrics:
[% for resource, word in [("cpu", "CPU"), ("memory", "Memory")] %]
    {{- with .Values.autoscaling.target[[ word ]]UtilizationPercentage }}
    - type: Resource
      resource:
        name: [[ resource ]]
        target:
          type: Utilization
          averageUtilization: {{ . }}
    {{- end }}
[% endfor %]
{{- end }}
[% endif %]
