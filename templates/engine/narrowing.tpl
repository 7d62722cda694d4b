{{- /* Sets a pod's leftOut: terms that match each node that its models or its selector narrow away. */}}
{{- define "chartgen.findLeftOut" }}
  {{- $terms := list }}
  {{- range $key, $value := .plainFields.nodeSelector }}
    {{- if not (hasKey ($.pool.spec.nodeSelector | default dict) $key) }}
      {{- $terms = append $terms (list (dict "key" $key "operator" "NotIn" "values" (list $value))) }}
    {{- end }}
  {{- end }}
[% if "device_models" in parts %]
  {{- /* A node misses the models if it fails one expression of every term. */}}
  {{- $misses := list }}
  {{- range $term := .modelTerms }}
    {{- $longer := list }}
    {{- range $miss := $misses | default (list list) }}
      {{- range $term }}
        {{- if eq .operator "In" }}
          {{- $longer = append $longer (append $miss (set (omit .) "operator" "NotIn")) }}
        {{- else }}
          {{- $longer = append $longer (append $miss (dict "key" .key "operator" "Lt" "values" (list (first .values | add1 | toString)))) }}
          {{- $longer = append $longer (append $miss (dict "key" .key "operator" "DoesNotExist")) }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- $misses = $longer }}
  {{- end }}
  {{- $terms = concat $terms $misses }}
[% endif %]
  {{- $_ := set . "leftOut" $terms }}
{{- end }}
