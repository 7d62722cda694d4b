{{/* Goes before each name and selector. It is empty unless prefixWithRelease is set. */}}
{{- define "[[ name ]].prefix" -}}
{{- if .Values.prefixWithRelease }}{{ .Release.Name }}-{{ end }}
{{- end }}

{{- define "[[ name ]].chart" -}}
{{- print .Chart.Name "-" .Chart.Version | replace "+" "_" | trunc 63 | trimAll "-_." | quote }}
{{- end }}

{{/* Helm's standard labels. Pods do not get them, so that a new version restarts none. */}}
{{- define "[[ name ]].labels" -}}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ include "[[ name ]].chart" . }}
{{- end }}
[% if reads_vendor and per_workload %]

{{/* A workload's GPU vendor, or nothing while it has no GPU. Takes the root and a key of gpu.perWorkload. */}}
{{- define "[[ name ]].gpuVendor" -}}
{{- $gpu := (first .).Values.gpu | default dict }}
{{- $own := get ($gpu.perWorkload | default dict) (last .) | default dict }}
{{- if ternary $own.enabled $gpu.enabled (kindIs "bool" $own.enabled) }}
{{- $own.vendor | default $gpu.vendor | join "," }}
{{- end }}
{{- end }}
[% elif reads_vendor %]

{{/* The GPU's vendor, or nothing while GPU access is off. */}}
{{- define "[[ name ]].gpuVendor" -}}
{{- if (.Values.gpu).enabled }}{{ .Values.gpu.vendor | join "," }}{{ end }}
{{- end }}
[% endif %]
