[# Each row of chartgen/gpu/pod_fields.yaml becomes one block. #]
{{- /* Adds the plain fields of the profile[% if has_overrides %] and the target[% endif %] to a pod. */}}
{{- define "chartgen.addPodFields" }}
[% for row in pod_fields %]
[% for source in row.sources if source == "profile" or has_overrides %]
  {{- with $value := .[[ source ]].[[ row.key ]] }}
[% set addition %]
[% if row.of == "container" %]
    {{- range $.containers }}
      {{- template "chartgen.add" dict "pod" $ "to" . "fields" [[ go_nested(row.path, "$value") ]] }}
    {{- end }}
[% else %]
    {{- template "chartgen.add" dict "pod" $ "to" $.pool.spec "fields" [[ go_nested(row.path, "$value") ]] }}
[% endif %]
[% endset %]
[[ (addition | unless_lacking(row.key) if row.key in lackable_fields else addition).rstrip() ]]
  {{- end }}
[% endfor %]
[% endfor %]
{{- end }}
