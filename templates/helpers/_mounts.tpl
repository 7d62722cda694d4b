{{- /* Adds the profile's mounts and volumes. A volume whose mounts were dropped goes too. Takes a pod. */ -}}
{{- $plan := .plan }}
{{- $job := $plan.job }}
{{- $wanted := dict "volumes" list "volumeMounts" list }}
{{- range $key := keys $wanted }}
  {{- range get $plan.profile $key | default list }}
    {{- if not (has .name $plan.withheld) }}
      {{- $_ := set $wanted $key (append (get $wanted $key) .) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- if and (or $wanted.volumes $wanted.volumeMounts) (not (include (print $job.lib "_lacks.tpl") (dict "plan" $plan "field" "volumes"))) }}
  {{- $added := list }}
  {{- $mounted := dict }}
  {{- range $name := $plan.containerNames }}
    {{- $container := get $.pool.containers $name }}
    {{- range $mount := $wanted.volumeMounts }}
      {{- $free := true }}
      {{- range $container.volumeMounts }}
        {{- $free = and $free (ne (clean (print "/" .mountPath)) (clean (print "/" $mount.mountPath))) }}
      {{- end }}
      {{- if $free }}
        {{- $_ := set $container "volumeMounts" (append ($container.volumeMounts | default list) $mount) }}
        {{- $added = append $added (dict "container" $name "volume" $mount.name) }}
      {{- end }}
      {{- $_ := set $mounted $mount.name (or $free (get $mounted $mount.name)) }}
    {{- end }}
  {{- end }}

  {{- range $volume := $wanted.volumes }}
    {{- if or (get $mounted $volume.name) (not (hasKey $mounted $volume.name)) }}
      {{- include (print $job.lib "_volume.tpl") (dict "pod" $ "volume" $volume) }}
    {{- end }}
  {{- end }}

  {{- $volumes := dict }}
  {{- range (.object.spec).volumeClaimTemplates }}
    {{- $_ := set $volumes (toString (.metadata).name) dict }}
  {{- end }}
  {{- range .pool.spec.volumes }}
    {{- $_ := set $volumes .name . }}
  {{- end }}
  {{- range $added }}
    {{- if not (hasKey $volumes .volume) }}
      {{- include $job.report (dict "job" $job "code" "missing-volume" "workload" $plan.pool.id "vendor" $plan.vendor "volume" .volume) }}
    {{- else if hasPrefix "/dev/" (print ((get $volumes .volume).hostPath).path "/") }}
      {{- if not ((get $.pool.containers .container).securityContext).privileged }}
        {{- include $job.report (dict "job" $job "code" "unprivileged-device" "workload" $plan.pool.id "container" .container) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end -}}
