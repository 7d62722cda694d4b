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

{{/* An image's full name. Takes: root; image, its values; and pinned, a digest that a tag replaces. */}}
{{- define "chart.image" -}}
{{- $name := .image.repository }}
{{- with (.root.Values.global).imageRegistry }}
{{- $name = print (trimSuffix "/" .) "/" (regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" $name "") }}
{{- end }}
{{- $version := "" }}
{{- with .image.tag }}
{{- $version = print ":" . }}
{{- end }}
{{- if and .image.digest (not (and .image.tag (eq .image.digest (.pinned | default "")))) }}
{{- $version = print (splitList "@" $version | first) "@" .image.digest }}
{{- end }}
{{- print $name $version | quote }}
{{- end }}
