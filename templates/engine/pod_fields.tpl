[# Each row of chartgen/gpu/pod_fields.yaml becomes one block. #]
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
[% for row in pod_fields %]
[% for source in row.sources if source == "profile" or has_overrides %]
[% if row.path == row.key and row.key in list_keys and row.key not in lackable_fields %]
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
{{- end }}
