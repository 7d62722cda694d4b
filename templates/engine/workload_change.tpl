{{- /* Changes a workload's chosen pools, and records its settings in the annotation chartgen/gpu. */}}
{{- define "chartgen.changeWorkload" }}
  {{- $summaries := list }}
  {{- range $pool := .pools }}
    {{- if hasKey $pool "target" }}
[% if "workload_checks" in parts %]
      {{- template "chartgen.checkPool" dict "workload" $ "pool" $pool }}
[% endif %]
      {{- $vendors := .target.vendor | default $.run.settings.vendor | toStrings }}
      {{- $accesses := list }}
      {{- $count := "" }}
      {{- range $vendors }}
        {{- template "chartgen.plan" dict "workload" $ "pool" $pool "vendor" . }}
        {{- $accesses = append $accesses (last $pool.pods).access }}
        {{- $count = $count | default (last $pool.pods).devices }}
      {{- end }}
      {{- $parts := list (print "vendor=" (join "," $vendors)) (print "access=" (uniq $accesses | join ",")) (and $count (print "count=" $count)) }}
[% if "custom_kinds" in parts %]
      {{- $parts = prepend $parts (and .name (print "pool=" .name)) }}
[% endif %]
      {{- $summaries = append $summaries (compact $parts | join " ") }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "changed" list }}
[% if "pass_through" in parts %]
  {{- if and .marker $summaries }}
    {{- template "chartgen.passThrough" dict "workload" . "wanted" (join "; " $summaries) }}
  {{- end }}
[% endif %]
  {{- range .pools }}
    {{- if [% if "pass_through" in parts %]and .pods (not $.marker)[% else %].pods[% endif %] }}
      {{- template "chartgen.place" dict "workload" $ "pods" .pods }}
    {{- end }}
  {{- end }}
  {{- range .changed }}
    {{- $_ := mergeOverwrite .metadata (dict "annotations" (dict "chartgen/gpu" (join "; " $summaries))) }}
  {{- end }}
  {{- if .changed }}
    {{- $texts := list }}
    {{- range .document.objects }}
      {{- $texts = append $texts (print "\n" (toYaml . | trim) "\n") }}
      {{- if ne (toJson .) (last $texts | fromYaml | toJson) }}
        {{- template "chartgen.report" dict "run" $.run "code" "unwritable-text" "workload" $.id }}
      {{- end }}
    {{- end }}
    {{- $_ := set .document "text" (join "---" $texts) }}
  {{- end }}
{{- end }}
