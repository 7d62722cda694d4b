{{- /* Refuses what the chart's schema leaves unchecked, by the table "allowed". Takes: run; value; rule, or its name; where. */}}
{{- define "chartgen.checkSettings" }}
  {{- if kindIs "string" .rule }}
    {{- $_ := set . "rule" (get .run.data.allowed .rule) }}
  {{- end }}
  {{- $problem := dict "run" .run "code" "invalid-values" "where" .where }}
  {{- with include "chartgen.findProblem" . }}
    {{- template "chartgen.report" set $problem "problem" . }}
  {{- end }}
  {{- range $index, $item := and (kindIs "slice" .value) .rule.items .value | default list }}
    {{- template "chartgen.checkSettings" dict "run" $.run "value" $item "rule" $.rule.items "where" (print $.where "[" $index "]") }}
  {{- end }}
  {{- range $key, $item := ternary .value dict (kindIs "map" .value) }}
    {{- $names := ($.rule.named).names | default list }}
    {{- $rule := ternary $.rule.named (get ($.rule.keys | default dict) $key) (has $key $names) }}
    {{- range $pattern, $itsRule := $.rule.keysLike }}
      {{- $rule = ternary $itsRule $rule (regexMatch $pattern $key) }}
    {{- end }}
    {{- if or $rule $.rule.others }}
      {{- template "chartgen.checkSettings" dict "run" $.run "value" $item "rule" (or $rule $.rule.others) "where" (print $.where "." $key) }}
    {{- else if $.rule.isClosed }}
      {{- $advice := include "chartgen.suggest" (dict "word" $key "choices" (concat (keys ($.rule.keys | default dict) | sortAlpha) $names)) }}
      {{- template "chartgen.report" set $problem "problem" (printf "unknown key '%s'. %s" $key $advice) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Prints what is wrong with a value itself, whatever is inside it. Takes: value; rule. */}}
{{- define "chartgen.findProblem" }}
  {{- $type := kindOf .value | replace "float64" "number" | replace "slice" "list" | replace "invalid" "null" }}
  {{- $size := .value }}
  {{- if has $type (list "string" "list") }}
    {{- $size = len .value }}
  {{- end }}
  {{- $isMeasured := has $type (list "number" "string" "list") }}
  {{- $text := toString .value }}
  {{- $isBarred := and .rule.never (regexMatch (.rule.never | default "") $text) }}
  {{- if not (has $type (splitList " " .rule.type)) }}
    {{- printf "expected a %s, got a %s." (trimSuffix " null" .rule.type | replace " " " or a ") $type }}
  {{- else if and (eq $type "string") .rule.words (not (has $text (.rule.words | default list))) }}
    {{- printf "%q is not allowed here. %s" $text (include "chartgen.suggest" (dict "word" $text "choices" .rule.words)) }}
  {{- else if and (eq $type "string") (or $isBarred (not (regexMatch (.rule.pattern | default "") $text))) }}
    {{- printf "expected %s, got %q." .rule.title $text }}
  {{- else if and (eq $type "number") .rule.isWhole (not (deepEqual .value (floor .value))) }}
    {{- printf "expected a whole number, got %s." $text }}
  {{- else if and $isMeasured (hasKey .rule "least") (lt (float64 $size) (float64 .rule.least)) }}
    {{- printf "%s must be at least %d." (ternary "it" "its length" (eq $type "number")) (int .rule.least) }}
  {{- else if and $isMeasured (hasKey .rule "most") (gt (float64 $size) (float64 .rule.most)) }}
    {{- printf "%s must be at most %d." (ternary "it" "its length" (eq $type "number")) (int .rule.most) }}
  {{- else if and (eq $type "list") .rule.isUnique }}
    {{- ternary "" "an entry appears twice." (eq $size (len (uniq .value))) }}
  {{- else if eq $type "map" }}
    {{- range .rule.required }}
      {{- ternary "" (printf "the key '%s' is missing. " .) (hasKey $.value .) }}
    {{- end }}
  {{- end }}
{{- end }}
