{{- /* The chart prints or hashes all of its values, so the GPU values alone would change its objects.
Helm renders this deep file first. It takes those values out while GPU access is off. */}}
{{- $_ := include (print .Template.BasePath "/chartgen/_engine.tpl") (dict "root" .) }}
{{- $_ := unset .Values (.chartgen.table.libraryName | default "") }}
{{- if not .chartgen.isOn }}
  {{- $path := splitList "." .chartgen.table.valuesKey }}
  {{- $parent := .Values }}
  {{- range initial $path }}
    {{- $parent = get $parent . | default dict }}
  {{- end }}
  {{- $_ := unset $parent (last $path) }}
{{- end }}
