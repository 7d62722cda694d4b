[# Without custom kinds a workload has just one pool, so the loops over its pools are left out. #]
[% macro plan_pool(pool) %]
[% if "workload_checks" in parts %]
{{- template "chartgen.checkPool" dict "workload" $ "pool" [[ pool ]] }}
[% endif %]
{{- $vendors := $.run.settings.vendor | default "<vendor>" | toStrings }}
[% if has_overrides %]
{{- $vendors = [[ pool ]].target.vendor | default $vendors | toStrings }}
[% endif %]
{{- $accesses := list }}
{{- $count := "" }}
{{- range $vendors }}
  {{- template "chartgen.plan" dict "workload" $ "pool" [[ pool ]] "vendor" . }}
  {{- $accesses = append $accesses (last [[ pool ]].pods).access }}
  {{- $count = $count | default (last [[ pool ]].pods).devices }}
{{- end }}
{{- $parts := list (print "vendor=" (join "," $vendors)) (print "access=" (uniq $accesses | join ",")) (and $count (print "count=" $count)) }}
[%- endmacro %]
[% macro if_chosen(depth) %]
[% filter indent(depth, first=True) %]
[% if takes_all %]
[[ caller() -]]
[% else %]
{{- if hasKey $pool "target" }}
[[ caller() | indent(2, first=True) -]]
{{- end }}
[% endif %]
[% endfilter %]
[% endmacro %]
{{- /* Changes a workload if it is chosen, and records its settings in the annotation chartgen/gpu. */}}
{{- define "chartgen.changeWorkload" }}
[% if "custom_kinds" in parts or "pass_through" in parts %]
  {{- $summaries := list }}
  {{- range $pool := .pools }}
[% call if_chosen(4) %]
[[ plan_pool("$pool") ]]
{{- $summaries = append $summaries (prepend $parts (and .name (print "pool=" .name)) | compact | join " ") }}
[% endcall %]
  {{- end }}
  {{- $marker := join "; " $summaries }}
[% if "pass_through" in parts %]
  {{- if and .marker $marker }}
    {{- template "chartgen.passThrough" dict "workload" . "wanted" $marker }}
  {{- end }}
[% endif %]
  {{- range .pools }}
[% if "pass_through" in parts %]
    {{- if and .pods (not $.marker) }}
[% else %]
    {{- if .pods }}
[% endif %]
      {{- template "chartgen.place" dict "workload" $ "pods" .pods }}
    {{- end }}
  {{- end }}
  {{- range .changed }}
    {{- $_ := mergeOverwrite .metadata (dict "annotations" (dict "chartgen/gpu" $marker)) }}
  {{- end }}
[% else %]
  {{- $pool := first .pools }}
[% call if_chosen(2) %]
[[ plan_pool("$pool") ]]
{{- template "chartgen.place" dict "workload" . "pods" $pool.pods }}
{{- range .changed }}
  {{- $_ := mergeOverwrite .metadata (dict "annotations" (dict "chartgen/gpu" (compact $parts | join " "))) }}
{{- end }}
[% endcall %]
[% endif %]
  {{- if .changed }}
    {{- template "chartgen.printDocument" . }}
  {{- end }}
{{- end }}

{{- /* Gives a document the text of its objects. Takes: run; document; id, for a message. */}}
{{- define "chartgen.printDocument" }}
  {{- $texts := list }}
  {{- range .document.objects }}
    {{- /* Helm deletes <no value> from all that a template prints, and JSON spells it otherwise. */}}
    {{- $text := toYaml . | trim }}
    {{- $text = ternary (toJson .) $text (contains "<no value>" $text) }}
    {{- $texts = append $texts (print "\n" $text "\n") }}
    {{- if ne (toJson .) (last $texts | fromYaml | toJson) }}
      {{- template "chartgen.report" dict "run" $.run "code" "unwritable-text" "workload" $.id }}
    {{- end }}
  {{- end }}
  {{- $_ := set .document "text" (join "---" $texts) }}
{{- end }}
