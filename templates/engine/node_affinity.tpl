{{- /*
Requires a node with one of the labels anyOf[% if "split" in parts %], if any are given, and none of noneOf[% endif %]. Takes: spec; anyOf[% if "split" in parts %]; noneOf[% endif %].
Terms are ORed and a term's expressions ANDed, so each term that the pod has becomes one for each label.
*/}}
{{- define "chartgen.requireNodes" }}
  {{- $absent := list }}
[% if "split" in parts %]
  {{- range .noneOf }}
    {{- $absent = append $absent (ternary (dict "key" .key "operator" "DoesNotExist") (dict "key" .key "operator" "NotIn" "values" .values) (empty .values)) }}
  {{- end }}
[% endif %]
  {{- $choices := list }}
  {{- range .anyOf }}
    {{- $present := ternary (dict "key" .key "operator" "Exists") (dict "key" .key "operator" "In" "values" .values) (empty .values) }}
    {{- $choices = append $choices (prepend $absent $present) }}
  {{- end }}
  {{- $ownTerms := (((.spec.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution).nodeSelectorTerms }}
  {{- $terms := list }}
  {{- range $term := $ownTerms | default (list dict) }}
    {{- $own := .matchExpressions | default list }}
    {{- if and $ownTerms (not $own) (not .matchFields) }}
      {{- /* An empty term matches no node, and must not start to. */}}
      {{- $terms = append $terms $term }}
    {{- else }}
      {{- range $choices | default (list $absent) }}
        {{- $expressions := $own }}
        {{- range . }}
          {{- $expressions = ternary $expressions (append $expressions .) (has . $own) }}
        {{- end }}
        {{- $terms = append $terms (set (omit $term) "matchExpressions" $expressions) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $required := dict "requiredDuringSchedulingIgnoredDuringExecution" (dict "nodeSelectorTerms" $terms) }}
  {{- $_ := mergeOverwrite .spec (dict "affinity" (dict "nodeAffinity" $required)) }}
{{- end }}
