{{- /*
Requires a node with one of the labels anyOf, if any are given, and none of noneOf.
Terms are ORed and a term's expressions ANDed, so each own term becomes one per label.
Takes: job; spec; anyOf; noneOf.
*/ -}}
{{- $absent := list }}
{{- range .noneOf }}
  {{- $expression := dict "key" .key "operator" "DoesNotExist" }}
  {{- if .values }}
    {{- $expression = dict "key" .key "operator" "NotIn" "values" .values }}
  {{- end }}
  {{- $absent = append $absent $expression }}
{{- end }}
{{- $choices := list }}
{{- range .anyOf }}
  {{- $expression := dict "key" .key "operator" "Exists" }}
  {{- if .values }}
    {{- $expression = dict "key" .key "operator" "In" "values" .values }}
  {{- end }}
  {{- $choices = append $choices (prepend $absent $expression) }}
{{- end }}

{{- $required := dict "in" .spec "path" "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution" "create" true }}
{{- include (print .job.lib "_find.tpl") $required }}
{{- $ownTerms := $required.found.nodeSelectorTerms }}
{{- $terms := list }}
{{- range $term := $ownTerms | default (list dict) }}
  {{- $own := $term.matchExpressions | default list }}
  {{- if and $ownTerms (not $own) (not $term.matchFields) }}
    {{- /* An empty term matches no node, and must not start to. */}}
    {{- $terms = append $terms $term }}
  {{- else }}
    {{- range $choice := $choices | default (list $absent) }}
      {{- $expressions := $own }}
      {{- range $choice }}
        {{- if not (has . $own) }}
          {{- $expressions = append $expressions . }}
        {{- end }}
      {{- end }}
      {{- $terms = append $terms (set (omit $term "matchExpressions") "matchExpressions" $expressions) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $_ := set $required.found "nodeSelectorTerms" $terms -}}
