{{- /* Sets a pod's leftOut: terms that match each node that its models or its selector narrow away. */}}
{{- define "chartgen.findLeftOut" }}
  {{- $terms := list }}
  {{- range $key, $value := .plainFields.nodeSelector }}
    {{- if not (hasKey ($.pool.spec.nodeSelector | default dict) $key) }}
      {{- $terms = append $terms (list (dict "key" $key "operator" "NotIn" "values" (list $value))) }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "leftOut" $terms }}
[% if "device_models" in parts %]
  {{- if .modelTerms }}
    {{- template "chartgen.partByModel" . }}
  {{- end }}
[% endif %]
{{- end }}
[% if "device_models" in parts %]

{{- /* Sets a pod's takenTerms, for the nodes with its models, and adds the terms for all other nodes to its leftOut.
The plain opposite of several terms is very long. So where a label needs a second test, the first such label that a node has decides. */}}
{{- define "chartgen.partByModel" }}
  {{- $deciding := list }}
  {{- range .modelTerms }}
    {{- if or (rest .) (eq (first .).operator "Gt") }}
      {{- $deciding = append $deciding (first .).key | uniq }}
    {{- end }}
  {{- end }}
  {{- $taken := list }}
  {{- $left := list }}
  {{- $absent := list }}
  {{- range $key := $deciding }}
    {{- $names := list }}
    {{- $misses := list }}
    {{- range $term := $.modelTerms }}
      {{- $last := last $term }}
      {{- if eq (first $term).key $key }}
        {{- $taken = append $taken (concat $absent $term) }}
        {{- $before := concat $absent (initial $term) }}
        {{- if and (rest $term) (eq $last.operator "Gt") }}
          {{- /* Too little memory rules out every model, whatever its name. */}}
          {{- $before = append $absent (dict "key" $key "operator" "Exists") }}
        {{- end }}
        {{- if eq (first $term).operator "In" }}
          {{- $names = concat $names (first $term).values }}
        {{- end }}
        {{- if eq $last.operator "Gt" }}
          {{- $misses = append $misses (append $before (dict "key" $last.key "operator" "Lt" "values" (list (first $last.values | add1 | toString)))) }}
        {{- end }}
        {{- if and (rest $term) (eq $last.operator "Gt") }}
          {{- $misses = append $misses (append $before (dict "key" $last.key "operator" "DoesNotExist")) }}
        {{- else if rest $term }}
          {{- $misses = append $misses (append $before (set (omit $last) "operator" "NotIn")) }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- if $names }}
      {{- $left = append $left (concat $absent (list (dict "key" $key "operator" "Exists") (dict "key" $key "operator" "NotIn" "values" $names))) }}
    {{- end }}
    {{- $left = concat $left $misses }}
    {{- $absent = append $absent (dict "key" $key "operator" "DoesNotExist") }}
  {{- end }}
  {{- $rest := $absent }}
  {{- range .modelTerms }}
    {{- if not (has (first .).key $deciding) }}
      {{- $taken = append $taken (concat $absent .) }}
      {{- $rest = append $rest (set (omit (first .)) "operator" "NotIn") }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "takenTerms" $taken }}
  {{- $_ := set . "leftOut" (append (concat .leftOut $left) $rest) }}
{{- end }}

{{- /* Makes one term of a pod's own, where each only lists values of the same label. Takes the pod's spec. */}}
{{- define "chartgen.mergeOwnTerms" }}
  {{- $required := ((.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution | default dict }}
  {{- $forms := list }}
  {{- $values := list }}
  {{- range $required.nodeSelectorTerms }}
    {{- $first := first (.matchExpressions | default list) | default dict }}
    {{- $isPlain := and (deepEqual . (dict "matchExpressions" (list $first))) (eq (toString $first.operator) "In") }}
    {{- $forms = append $forms (and $isPlain $first.key) }}
    {{- $values = concat $values ($first.values | default list) }}
  {{- end }}
  {{- if and (rest $forms) (first $forms) (not (rest (uniq $forms))) }}
    {{- $expression := dict "key" (first $forms) "operator" "In" "values" (uniq $values) }}
    {{- $_ := set $required "nodeSelectorTerms" (list (dict "matchExpressions" (list $expression))) }}
  {{- end }}
{{- end }}
[% endif %]
