{{- /* Gives the chosen containers the vendor's or the target's image. Takes a pod. */ -}}
{{- $plan := .plan }}
{{- $job := $plan.job }}
{{- $replacement := $plan.target.image | default $plan.profile.image }}
{{- $suffix := $plan.target.imageTagSuffix }}
{{- if not (or $plan.target.image (hasKey $plan.target "imageTagSuffix")) }}
  {{- $suffix = $plan.profile.imageTagSuffix }}
{{- end }}

{{- if and (or $replacement $suffix) (not (include (print $job.lib "_lacks.tpl") (dict "plan" $plan "field" "image"))) }}
  {{- range $name := $plan.containerNames }}
    {{- $container := get $.pool.containers $name }}
    {{- $image := coalesce $replacement $container.image | default "" }}
    {{- if $suffix }}
      {{- if or (not $image) (contains "@" $image) }}
        {{- include $job.report (dict "job" $job "code" "image-has-no-tag" "workload" $plan.pool.id "image" $image) }}
      {{- end }}
      {{- /* Only the last path segment can hold a tag; a colon before it is a registry's port. */}}
      {{- if not (splitList "/" $image | last | contains ":") }}
        {{- $image = print $image ":latest" }}
      {{- end }}
      {{- $image = print (trimSuffix $suffix $image) $suffix }}
    {{- end }}
    {{- $_ := set $container "image" $image }}
  {{- end }}
{{- end -}}
