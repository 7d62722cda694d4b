{{- /*
Removes the null values from every map in a tree: Helm 3 and 4 differ on which they keep.
Takes: lib; tree.
*/ -}}
{{- range $key, $value := .tree }}
  {{- if or (kindIs "map" $value) (kindIs "slice" $value) }}
    {{- include (print $.lib "_prune.tpl") (dict "lib" $.lib "tree" $value) }}
  {{- else if and (kindIs "invalid" $value) (kindIs "map" $.tree) }}
    {{- $_ := unset $.tree $key }}
  {{- end }}
{{- end -}}
