{{/* Goes before each name and selector. It is empty unless prefixWithRelease is set. */}}
{{- define "chart.prefix" -}}
{{- if .Values.prefixWithRelease }}{{ .Release.Name }}-{{ end }}
{{- end }}

{{- define "chart.chart" -}}
{{- print .Chart.Name "-" .Chart.Version | replace "+" "_" | trunc 63 | trimAll "-_." | quote }}
{{- end }}

{{/* Helm's standard labels. Pods do not get them, so that a new version restarts none. */}}
{{- define "chart.labels" -}}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ include "chart.chart" . }}
{{- end }}
