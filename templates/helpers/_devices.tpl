{{- /* Allocates devices, by a limit or a DRA claim, with the resources that go with them. Takes a pod. */ -}}
{{- $plan := .plan }}
{{- $job := $plan.job }}
{{- $profile := $plan.profile }}
{{- $find := print $job.lib "_find.tpl" }}
{{- $amountOf := print $job.lib "_amount.tpl" }}
{{- if ne $plan.access "host" }}
  {{- if eq $plan.access "devicePlugin" }}
    {{- $resource := $profile.resourceName }}
    {{- range $name := $plan.containerNames }}
      {{- $container := get $.pool.containers $name }}
      {{- $limits := dict "in" $container "path" "resources.limits" "create" true }}
      {{- include $find $limits }}
      {{- $request := index ($container.resources.requests | default dict) $resource }}
      {{- if $plan.count }}
        {{- $_ := set $limits.found $resource $plan.count }}
        {{- if not (kindIs "invalid" $request) }}
          {{- $_ := set $container.resources.requests $resource $plan.count }}
        {{- end }}
      {{- else if kindIs "invalid" (index $limits.found $resource) }}
        {{- /* A request alone is invalid, so it becomes the limit too. */}}
        {{- $_ := set $limits.found $resource (ternary 1 $request (kindIs "invalid" $request)) }}
      {{- end }}
      {{- if eq (toString (get $limits.found $resource)) "0" }}
        {{- include $job.report (dict "job" $job "code" "zero-devices" "workload" $plan.pool.id "container" $name "resource" $resource) }}
      {{- end }}
    {{- end }}
  {{- else if not (include (print $job.lib "_lacks.tpl") (dict "plan" $plan "field" "resourceClaims")) }}
    {{- include (print $job.lib "_claims.tpl") . }}
  {{- end }}

  {{- /* A resource that the container has on either side stays whole: halves may not agree. */}}
  {{- range $name := $plan.containerNames }}
    {{- $container := get $.pool.containers $name }}
    {{- $before := toJson (pick $container "resources") | fromJson }}
    {{- range $side, $amounts := $profile.resources }}
      {{- range $resource, $amount := $amounts }}
        {{- if not (include $amountOf (dict "container" $before "resource" $resource)) }}
          {{- $own := dict "in" $container "path" (print "resources." $side) "create" true }}
          {{- include $find $own }}
          {{- $_ := set $own.found $resource $amount }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- include (print $job.lib "_rules.tpl") (dict "plan" $plan "name" $name "container" $container) }}
  {{- end }}
{{- end -}}
