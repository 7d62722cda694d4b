{{- /* Warns about what is valid but risky in the workload as it stands. Takes a pod. */ -}}
{{- $plan := .plan }}
{{- $job := $plan.job }}
{{- $profile := $plan.profile }}
{{- $spec := .pool.spec }}

{{- if and $plan.ownCount (ne $plan.access "devicePlugin") }}
  {{- include $job.report (dict "job" $job "code" "own-device-request" "workload" $plan.pool.id "resource" $profile.resourceName "access" $plan.access) }}
{{- end }}

{{- if and (ne $plan.access "host") (eq .object.kind "Deployment") }}
  {{- $strategy := .object.spec.strategy }}
  {{- if not (or (eq (toString $strategy.type) "Recreate") (has (toString ($strategy.rollingUpdate).maxSurge) (list "0" "0%"))) }}
    {{- include $job.report (dict "job" $job "code" "surging-rollout" "workload" $plan.pool.id) }}
  {{- end }}
{{- end }}

{{- if and (ne $plan.access "host") (not $plan.ownCount) }}
  {{- /* Limits in any profile's domain, such as MIG slices under nvidia.com. */}}
  {{- $domains := list }}
  {{- range $job.settings }}
    {{- if and (kindIs "map" .) .resourceName }}
      {{- $domains = append $domains (dir .resourceName) }}
    {{- end }}
  {{- end }}
  {{- range $name, $container := .pool.containers }}
    {{- range $resource, $amount := ($container.resources).limits }}
      {{- if and (has (dir $resource) $domains) $amount (ne (toString $amount) "0") }}
        {{- include $job.report (dict "job" $job "code" "second-device" "workload" $plan.pool.id "vendor" $plan.vendor "container" $name "resource" $resource) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $systems := list ($spec.os).name (get ($spec.nodeSelector | default dict) "kubernetes.io/os") }}
{{- $forLinux := or $profile.runtimeClassName $profile.volumes $profile.cdiAnnotation $profile.supplementalGroups }}
{{- if and $forLinux (has "windows" $systems) }}
  {{- include $job.report (dict "job" $job "code" "windows-pod" "workload" $plan.pool.id "vendor" $plan.vendor) }}
{{- end -}}
