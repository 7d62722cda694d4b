{{- /* Adds a volume, unless the pod has the very same one. Takes: pod; volume. */ -}}
{{- $job := .pod.plan.job }}
{{- range .pod.pool.spec.volumes }}
  {{- if and (eq (toString .name) $.volume.name) (not (deepEqual . $.volume)) }}
    {{- include $job.report (dict "job" $job "code" "volume-conflict" "workload" $.pod.plan.pool.id "volume" .name) }}
  {{- end }}
{{- end }}
{{- include (print $job.lib "_unite.tpl") (dict "in" .pod.pool.spec "key" "volumes" "items" (list .volume)) -}}
