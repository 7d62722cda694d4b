{{- /* Prints the name of an added object. Takes: job; parts. */ -}}
{{- $name := compact .parts | join "-" }}
{{- if gt (len $name) 242 }}
  {{- include .job.report (dict "job" .job "code" "name-too-long" "name" $name) }}
{{- end }}
{{- $name -}}
