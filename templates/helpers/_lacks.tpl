{{- /* Prints "true", and warns, if the pool's kind has no such field. Takes: plan; field. */ -}}
{{- $job := .plan.job }}
{{- with get (.plan.pool.rule.lacks | default dict) .field }}
  {{- include $job.report (dict "job" $job "code" "field-left-out" "workload" $.plan.pool.id "field" $.field "advice" .) }}
  {{- true }}
{{- end -}}
