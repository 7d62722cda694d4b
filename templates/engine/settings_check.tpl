{{- /* Refuses unknown keys, words and types, since the chart's schema does not. Takes: run; value; rule; where. */}}
{{- define "chartgen.checkSettings" }}
  {{- $problem := dict "run" .run "code" "invalid-values" "where" .where }}
  {{- $type := kindOf .value | replace "float64" "number" | replace "slice" "list" }}
  {{- if not (has $type (append .rule.types "invalid")) }}
    {{- template "chartgen.report" set $problem "problem" (printf "expected a %s, got a %s." (join " or a " .rule.types) $type) }}
  {{- else if and (eq $type "list") .rule.items }}
    {{- range $index, $item := .value }}
      {{- template "chartgen.checkSettings" dict "run" $.run "value" $item "rule" $.rule.items "where" (print $.where "[" $index "]") }}
    {{- end }}
  {{- else if eq $type "map" }}
    {{- range $key, $item := .value }}
      {{- $names := ($.rule.named).names | default list }}
      {{- with ternary $.rule.named (get ($.rule.keys | default dict) $key) (has $key $names) }}
        {{- template "chartgen.checkSettings" dict "run" $.run "value" $item "rule" . "where" (print $.where "." $key) }}
      {{- else }}
        {{- if and (hasKey $.rule "keys") (not $.rule.isOpen) }}
          {{- $advice := include "chartgen.suggest" (dict "word" $key "choices" (concat (keys $.rule.keys | sortAlpha) $names)) }}
          {{- template "chartgen.report" set $problem "problem" (printf "unknown key '%s'. %s" $key $advice) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- else if and (eq $type "string") .rule.words (not (has .value (.rule.words | default list))) }}
    {{- $advice := include "chartgen.suggest" (dict "word" .value "choices" .rule.words) }}
    {{- template "chartgen.report" set $problem "problem" (printf "%q is not allowed here. %s" .value $advice) }}
  {{- end }}
{{- end }}
