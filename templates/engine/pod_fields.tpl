[# Each list of chartgen/gpu/pod_fields.yaml becomes one block. The other fields share a loop. #]
[% macro add(row, fields) %]
[% if row.of == "container" %]
{{- range $.containers }}
  {{- template "chartgen.add" dict "pod" $ "to" . "fields" [[ fields ]] }}
{{- end }}
[% else %]
{{- template "chartgen.add" dict "pod" $ "to" $.pool.spec "fields" [[ fields ]] }}
[% endif %]
[% endmacro %]
{{- /* Adds the plain fields of the profile and the target to a pod. */}}
{{- define "chartgen.addPodFields" }}
[% for row in pod_fields if row.key in list_keys %]
[% for source in row.sources if source == "profile" or has_overrides %]
[% if row.path == row.key and row.key not in lackable_fields %]
[# An empty list adds nothing, so it needs no check. #]
  [[ add(row, '(pick $.%s "%s")' % (source, row.key)) | trim | indent(2) ]]
[% else %]
  {{- with $value := .[[ source ]].[[ row.key ]] }}
[% set addition = add(row, go_nested(row.path, "$value")) | indent(4, first=True) %]
[% if row.key in lackable_fields %]
[[ (addition | unless_lacking(row.key)).rstrip() ]]
[% else %]
[[ addition.rstrip() ]]
[% endif %]
  {{- end }}
[% endif %]
[% endfor %]
[% endfor %]
  {{- range .run.data.plainFields }}
    {{- if get $.plainFields .key }}
      {{- template "chartgen.addPlainField" dict "pod" $ "row" . }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Puts a map or a text where its row in the table plainFields says. Takes: pod; row. */}}
{{- define "chartgen.addPlainField" }}
  {{- $pool := .pod.pool }}
  {{- $parts := dict "pod" (list $pool.spec) "podMetadata" (list $pool.holder) "workload" (list .pod.object) "container" (values .pod.containers) }}
  {{- $path := .row.path }}
  {{- if eq .row.of "podMetadata" }}
    {{- $path = print $pool.metadataPath "." $path }}
  {{- end }}
  {{- $fields := get .pod.plainFields .row.key }}
  {{- range splitList "." $path | compact | reverse }}
    {{- $fields = dict . $fields }}
  {{- end }}
  {{- $isLeftOut := false }}
[% if "custom_kinds" in parts %]
  {{- $lacksMetadata := and (eq .row.of "podMetadata") (not $pool.metadataPath) }}
  {{- if or $lacksMetadata (and .row.podsOnly (or $pool.rule.lacks $pool.rule.view)) }}
    {{- template "chartgen.report" dict "pod" .pod "code" "field-left-out" "field" .row.key "advice" [[ go_string(no_place) ]] }}
    {{- $isLeftOut = true }}
  {{- else if include "chartgen.lacks" (dict "pod" .pod "field" .row.key) }}
    {{- $isLeftOut = true }}
  {{- end }}
[% endif %]
  {{- range ternary list (get $parts .row.of) $isLeftOut }}
    {{- template "chartgen.add" dict "pod" $.pod "to" . "fields" $fields }}
  {{- end }}
{{- end }}
