{{- /*
Checks a finished container by Kubernetes' rules for hugepages and extended resources.
Takes: plan; name; container.
*/ -}}
{{- $job := .plan.job }}
{{- $details := dict "job" $job "workload" .plan.pool.id "vendor" .plan.vendor "container" .name }}

{{- /* As plain numbers, so that 1Gi equals 1024Mi. */}}
{{- $units := [[ go_dict(units) ]] }}
{{- $amounts := dict }}
{{- $malformed := dict }}
{{- range $side := list "limits" "requests" }}
  {{- range $resource, $amount := index ($.container.resources | default dict) $side }}
    {{- if not (kindIs "invalid" $amount) }}
      {{- $unit := regexFind "[a-zA-Z]+$" (toString $amount) }}
      {{- $number := mulf (toString $amount | trimSuffix $unit) (get $units $unit | default 1) }}
      {{- if not (regexMatch [[ go_string(quantity_pattern) ]] (toString $amount | trim)) }}
        {{- $_ := set $malformed $resource true }}
      {{- end }}
      {{- $_ := set $amounts $resource (set (get $amounts $resource | default dict) $side $number) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $hugepages := false }}
{{- range $resource, $amount := $amounts }}
  {{- $hugepages = or $hugepages (hasPrefix "hugepages-" $resource) }}
  {{- if or (contains "/" $resource) (hasPrefix "hugepages-" $resource) }}
    {{- if or (hasKey $malformed $resource) (not (hasKey $amount "limits")) (rest (values $amount | uniq)) (ne (floor $amount.limits) $amount.limits) }}
      {{- include $job.report (set (set $details "resource" $resource) "code" "invalid-resources") }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if and $hugepages (not (or $amounts.memory $amounts.cpu)) }}
  {{- include $job.report (set $details "code" "hugepages-need-memory") }}
{{- end -}}
