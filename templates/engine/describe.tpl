{{- /* Prints, as YAML, what GPU access a workload has: enabled, vendor, count and access. It is for the chart's own
templates. Takes: root; workload, its key in chartgen.yaml; kind, which only a DaemonSet must give. */}}
{{- define "chartgen.describe" }}
  {{- $keys := [[ of_chart("workloads", go_list(workload_keys)) ]] }}
  {{- if and $keys (not (has .workload $keys)) }}
    {{- fail (printf [[ go_string(unknown_workload) ]] .workload (join ", " $keys)) }}
  {{- end }}
  {{- $answer := dict "enabled" false "vendor" "" "count" 0 "access" "" }}
  {{- if [[ is_on() ]] }}
    {{- $run := dict "root" .root "chart" .chart }}
    {{- template "chartgen.start" $run }}
    {{- $own := get ($run.settings.perWorkload | default dict) .workload | default dict }}
    {{- $settings := mergeOverwrite (omit $run.settings) $own }}
[% if "moves" in parts %]
    {{- template "chartgen.describeMove" dict "run" $run "key" .workload "own" $own "settings" $settings }}
[% endif %]
    {{- $vendor := $settings.vendor | default "" | toStrings | first }}
    {{- $count := ternary $own.count $settings.count (eq (toString $own.access) "host") | int }}
    {{- $access := $settings.access }}
    {{- if eq $access "auto" }}
      {{- $profile := get $run.profiles $vendor | default dict }}
      {{- $wantsCdi := and $settings.cdiDevice $profile.cdiAnnotation }}
      {{- $suitsHost := or (eq (toString .kind) "DaemonSet") (not $profile.resourceName) $wantsCdi }}
[% if "shares" in parts %]
      {{- $suitsHost = and $suitsHost (not $settings.deviceShare) (not $settings.sharingMethod) }}
[% endif %]
      {{- $access = ternary "devicePlugin" "host" (or (empty $suitsHost) (gt $count 0)) }}
    {{- end }}
    {{- if $settings.enabled }}
      {{- $answer = dict "enabled" true "vendor" $vendor "count" (ternary 0 (max $count 1) (eq $access "host")) "access" $access }}
    {{- end }}
  {{- end }}
  {{- toYaml $answer }}
{{- end }}
