{{- /* Appends to a list the items that it lacks. Takes: in, a map; key, the list's; items. */ -}}
{{- range $item := .items }}
  {{- $present := get $.in $.key | default list }}
  {{- if not (has $item $present) }}
    {{- $_ := set $.in $.key (append $present $item) }}
  {{- end }}
{{- end -}}
