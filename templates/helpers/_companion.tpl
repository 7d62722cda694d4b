{{- /*
Adds an object that the pod needs, in its namespace and named after it, and prints its name.
Takes: pod; purpose, the end of the name; object, without metadata.
*/ -}}
{{- $pod := .pod }}
{{- $job := $pod.plan.job }}
{{- $parts := list $pod.name (lower $pod.object.kind) (lower $pod.pool.name | replace "_" "-") .purpose }}
{{- $metadata := dict "name" (include (print $job.lib "_name.tpl") (dict "job" $job "parts" $parts)) }}
{{- range $key := list "namespace" "labels" }}
  {{- with get $pod.object.metadata $key }}
    {{- $_ := set $metadata $key . }}
  {{- end }}
{{- end }}
{{- $document := $pod.plan.workload.document }}
{{- $_ := set $document "companions" (append $document.companions (set .object "metadata" $metadata)) }}
{{- $metadata.name -}}
