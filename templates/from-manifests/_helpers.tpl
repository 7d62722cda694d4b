{{/* Goes before each name and selector. It is empty unless prefixWithRelease is set. */}}
{{- define "[[ name ]].prefix" -}}
[% if longest_prefix < 53 %]
{{- if and .Values.prefixWithRelease (gt (len .Release.Name) [[ longest_prefix ]]) }}
{{- fail "With prefixWithRelease, the release's name can have at most [[ longest_prefix ]] characters, or Kubernetes would refuse a name or a label." }}
{{- end }}
[% endif %]
{{- if .Values.prefixWithRelease }}{{ .Release.Name }}-{{ end }}
{{- end }}

[% if app_name %]
{{/* The application's name, with which most names and selectors start. */}}
{{- define "[[ name ]].fullname" -}}
{{- .Values.fullnameOverride | default (print (include "[[ name ]].prefix" .) (.Values.nameOverride | default [[ go_string(app_name) ]])) }}
{{- end }}

[% endif %]
{{- define "[[ name ]].chart" -}}
{{- print .Chart.Name "-" .Chart.Version | replace "+" "_" | trunc 63 | trimAll "-_." | quote }}
{{- end }}

{{/* Helm's standard labels. Pods do not get them, so that a new version restarts none. */}}
{{- define "[[ name ]].labels" -}}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ include "[[ name ]].chart" . }}
{{- end }}
[% if has_images %]

{{/* An image's full name. Takes: root; image, its values; and pinned, a digest that a tag replaces. */}}
{{- define "[[ name ]].image" -}}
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
[% endif %]
