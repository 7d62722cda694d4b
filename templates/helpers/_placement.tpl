{{- /*
Changes one pool in place, or makes one DaemonSet for each kind of node.
Takes: job; workload; plans, one for each vendor.
*/ -}}
{{- $job := .job }}
{{- $workload := .workload }}
{{- $first := first .plans }}
{{- $pool := $first.pool }}
{{- $affinity := print $job.lib "_affinity.tpl" }}

{{- $placement := $first.target.placement | default $job.settings.placement }}
{{- if and (rest .plans) (or (eq $placement "any") (not $workload.isDaemonSet)) }}
  {{- include $job.report (dict "job" $job "code" "vendor-list" "workload" $pool.id) }}
{{- end }}
{{- if eq $placement "auto" }}
  {{- if not (or (rest .plans) $first.profile.nodeLabels) }}
    {{- $placement = "any" }}
  {{- else if $workload.isDaemonSet }}
    {{- $placement = "split" }}
    {{- range .plans }}
      {{- if .ownCount }}
        {{- $placement = "gpuNodes" }}
      {{- end }}
    {{- end }}
  {{- else }}
    {{- $placement = ternary "gpuNodes" "any" (eq $first.access "host") }}
  {{- end }}
{{- end }}
{{- range .plans }}
  {{- if and (ne $placement "any") (not .profile.nodeLabels) }}
    {{- include $job.report (dict "job" $job "code" "no-node-labels" "workload" $pool.id "vendor" .vendor) }}
  {{- end }}
{{- end }}

{{- if or (eq $placement "any") (not $workload.isDaemonSet) }}
  {{- $before := toJson $pool.holder }}
  {{- include (print $job.lib "_access.tpl") (dict "plan" $first "object" $workload.object "name" $workload.name "pool" $pool) }}
  {{- if eq $placement "gpuNodes" }}
    {{- if and $pool.rule.affinityAdvice (not $pool.spec.affinity) }}
      {{- include $job.report (dict "job" $job "code" "affinity-replaces-default" "workload" $pool.id "advice" $pool.rule.affinityAdvice) }}
    {{- end }}
    {{- include $affinity (dict "job" $job "spec" $pool.spec "anyOf" $first.profile.nodeLabels) }}
  {{- end }}
  {{- if eq $before (toJson $pool.holder) }}
    {{- include $job.report (dict "job" $job "code" "nothing-added" "workload" $pool.id "vendor" $first.vendor) }}
  {{- else }}
    {{- $_ := set $workload "changed" true }}
  {{- end }}

{{- else }}
  {{- /* A node with two vendors goes to the first listed, so each excludes those before it. */}}
  {{- $original := toJson $workload.object }}
  {{- $taken := list }}
  {{- range $plan := .plans }}
    {{- $pod := dict "plan" $plan "object" $workload.object "name" $workload.name "pool" $pool }}
    {{- if or (eq $placement "split") $taken }}
      {{- $copy := dict "job" $job "object" (fromJson $original) }}
      {{- $name := include (print $job.lib "_name.tpl") (dict "job" $job "parts" (list $workload.name $plan.vendor)) }}
      {{- $_ := set $copy.object "metadata" (set (omit $copy.object.metadata "uid" "resourceVersion") "name" $name) }}
      {{- range $path := list "spec.selector.matchLabels" "spec.template.metadata.labels" }}
        {{- $labels := dict "in" $copy.object "path" $path "create" true }}
        {{- include (print $job.lib "_find.tpl") $labels }}
        {{- $_ := set $labels.found "chartgen/gpu-vendor" $plan.vendor }}
      {{- end }}
      {{- include (print $job.lib "_pools.tpl") $copy }}
      {{- $_ := set $workload "copies" (append $workload.copies $copy.object) }}
      {{- $pod = dict "plan" $plan "object" $copy.object "name" $name "pool" (first $copy.pools) }}
    {{- end }}
    {{- include (print $job.lib "_access.tpl") $pod }}
    {{- $labels := $plan.profile.nodeLabels | default list }}
    {{- include $affinity (dict "job" $job "spec" $pod.pool.spec "anyOf" $labels "noneOf" $taken) }}
    {{- $taken = concat $taken $labels }}
    {{- if eq $placement "split" }}
      {{- $keys := list }}
      {{- range $labels }}
        {{- $keys = append $keys .key }}
      {{- end }}
      {{- include $job.report (dict "job" $job "code" "daemonset-split" "workload" $pool.id "name" $pod.name "labels" (join ", " $keys)) }}
    {{- end }}
  {{- end }}
  {{- if eq $placement "split" }}
    {{- include $affinity (dict "job" $job "spec" $pool.spec "noneOf" $taken) }}
  {{- end }}
  {{- $_ := set $workload "changed" true }}
{{- end -}}
