{{- /*
Lays a vendor's profile on a pod. What the workload already has stays as it is.
Takes, as "pod": plan; object and name, the workload's or a split's copy's; pool, in that object.
*/ -}}
{{- $plan := .plan }}
{{- $job := $plan.job }}
{{- $profile := $plan.profile }}
{{- $spec := .pool.spec }}
{{- $id := $plan.pool.id }}
{{- $unite := print $job.lib "_unite.tpl" }}
{{- $lacks := print $job.lib "_lacks.tpl" }}
{{- include (print $job.lib "_advice.tpl") . }}

{{- with $plan.class }}
  {{- if and (not $spec.runtimeClassName) (not (include $lacks (dict "plan" $plan "field" "runtimeClassName"))) }}
    {{- $_ := set $spec "runtimeClassName" .name }}
  {{- end }}
  {{- if eq .name ($spec.runtimeClassName | default "") }}
    {{- $_ := set $job "classes" (append $job.classes .) }}
  {{- end }}
{{- end }}

{{- range $name := $plan.containerNames }}
  {{- $container := get $.pool.containers $name }}
  {{- range $variable := $profile.env }}
    {{- $hasOwn := false }}
    {{- range $container.env }}
      {{- $hasOwn = or $hasOwn (eq (toString .name) $variable.name) }}
    {{- end }}
    {{- if not (has $variable.name $plan.withheld) }}
      {{- if not $hasOwn }}
        {{- $_ := set $container "env" (append ($container.env | default list) $variable) }}
      {{- end }}
    {{- else if $hasOwn }}
      {{- include $job.report (dict "job" $job "code" "own-host-variable" "workload" $id "container" $name "variable" $variable.name) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- include (print $job.lib "_mounts.tpl") . }}
{{- include (print $job.lib "_opencl.tpl") . }}
{{- include (print $job.lib "_devices.tpl") . }}
{{- include (print $job.lib "_image.tpl") . }}

{{- with $device := $job.settings.cdiDevice }}
  {{- if not $profile.cdiAnnotation }}
    {{- include $job.report (dict "job" $job "code" "cdi-ignored" "vendor" $plan.vendor) }}
  {{- else if not $.pool.rule.podMetadata }}
    {{- include $job.report (dict "job" $job "code" "field-left-out" "workload" $id "field" "annotations" "advice" "Use access devicePlugin.") }}
  {{- else }}
    {{- $annotations := dict "in" $.pool.holder "path" (print $.pool.rule.podMetadata ".annotations") "create" true }}
    {{- include (print $job.lib "_find.tpl") $annotations }}
    {{- range $name := $plan.containerNames }}
      {{- $key := replace "{container}" $name $profile.cdiAnnotation }}
      {{- if not (hasKey $annotations.found $key) }}
        {{- $_ := set $annotations.found $key $device }}
      {{- end }}
    {{- end }}
    {{- include $job.report (dict "job" $job "code" "cdi-annotation" "workload" $id) }}
  {{- end }}
{{- end }}

{{- include $unite (dict "in" $spec "key" "tolerations" "items" $profile.tolerations) }}
{{- include $unite (dict "in" $spec "key" "tolerations" "items" $plan.target.tolerations) }}
{{- range $key, $value := $plan.target.nodeSelector }}
  {{- $selector := $spec.nodeSelector | default dict }}
  {{- if not (hasKey $selector $key) }}
    {{- $_ := set $spec "nodeSelector" (set $selector $key $value) }}
  {{- end }}
{{- end }}
{{- if and $profile.supplementalGroups (not (include $lacks (dict "plan" $plan "field" "supplementalGroups"))) }}
  {{- $_ := set $spec "securityContext" ($spec.securityContext | default dict) }}
  {{- include $unite (dict "in" $spec.securityContext "key" "supplementalGroups" "items" $profile.supplementalGroups) }}
{{- end -}}
