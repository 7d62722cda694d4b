{{- /*
Settles what one vendor means for one pool. Takes: job; workload; pool; target; vendor.
Sets: profile; containerNames; access; count, if the user set one; ownCount, what a chosen
container already asks for; withheld, the profile's entries to leave out; class, if it has one.
*/ -}}
{{- $job := .job }}
{{- $pool := .pool }}
{{- $target := .target }}
{{- $profile := get $job.settings .vendor }}
{{- if not .workload.name }}
  {{- include $job.report (dict "job" $job "code" "invalid-workload" "workload" $pool.id "problem" "it has no metadata.name") }}
{{- else if not (kindIs "map" $profile) }}
  {{- include $job.report (dict "job" $job "code" "missing-profile" "vendor" .vendor) }}
{{- else if not $pool.containers }}
  {{- include $job.report (dict "job" $job "code" "invalid-workload" "workload" $pool.id "problem" "it has no containers") }}
{{- end }}

{{- $default := first $pool.containerNames }}
{{- with $pool.rule.podMetadata }}
  {{- $annotations := dict "in" $pool.holder "path" (print . ".annotations") }}
  {{- include (print $job.lib "_find.tpl") $annotations }}
  {{- $named := get ($annotations.found | default dict) "kubectl.kubernetes.io/default-container" }}
  {{- if has $named $pool.containerNames }}
    {{- $default = $named }}
  {{- end }}
{{- end }}
{{- $names := $target.containers | default (list $default) | uniq }}
{{- $ownCount := "" }}
{{- range $name := $names }}
  {{- if not (hasKey $pool.containers $name) }}
    {{- include $job.report (dict "job" $job "code" "missing-container" "workload" $pool.id "container" $name "found" (join ", " $pool.containerNames)) }}
  {{- end }}
  {{- $amount := include (print $job.lib "_amount.tpl") (dict "container" (get $pool.containers $name) "resource" $profile.resourceName) }}
  {{- if and (not $ownCount) (ne $amount "0") }}
    {{- $ownCount = $amount }}
  {{- end }}
{{- end }}

{{- $inherited := ternary 0 $job.settings.count (eq ($target.access | default "") "host") }}
{{- $count := $target.count | default $inherited | int }}
{{- $wantsCdi := and $job.settings.cdiDevice $profile.cdiAnnotation }}
{{- $access := $target.access | default $job.settings.access }}
{{- if eq $access "auto" }}
  {{- if or $count $ownCount }}
    {{- $access = "devicePlugin" }}
  {{- else if or .workload.isDaemonSet (not $profile.resourceName) $wantsCdi }}
    {{- $access = "host" }}
  {{- else }}
    {{- $access = "devicePlugin" }}
  {{- end }}
{{- end }}

{{- $needs := ternary "deviceClassName" "resourceName" (eq $access "dra") }}
{{- if eq $access "host" }}
  {{- if $count }}
    {{- include $job.report (dict "job" $job "code" "host-with-count" "workload" $pool.id) }}
  {{- end }}
{{- else if not (get $profile $needs) }}
  {{- include $job.report (dict "job" $job "code" "access-unsupported" "workload" $pool.id "access" $access "vendor" .vendor "field" $needs) }}
{{- else if $wantsCdi }}
  {{- include $job.report (dict "job" $job "code" "cdi-needs-host" "workload" $pool.id "access" $access) }}
{{- end }}

{{- $_ := set . "profile" $profile }}
{{- $_ := set . "containerNames" $names }}
{{- $_ := set . "access" $access }}
{{- $_ := set . "count" $count }}
{{- $_ := set . "ownCount" $ownCount }}
{{- $_ := set . "withheld" list }}
{{- if or (ne $access "host") $ownCount }}
  {{- $_ := set . "withheld" ($profile.hostAccessOnly | default list) }}
{{- end }}
{{- if and $profile.runtimeClassName (ne $access "dra") }}
  {{- $_ := set . "class" (dict "name" $profile.runtimeClassName
        "handler" ($profile.runtimeHandler | default $profile.runtimeClassName)
        "vendor" .vendor "byDaemonSet" .workload.isDaemonSet) }}
{{- end -}}
