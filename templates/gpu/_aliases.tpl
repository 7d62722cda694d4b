{{- /* Copies the chart's own spellings of settings into the GPU values. An empty one counts as unset. Takes: root; gpu. */}}
{{- define "<CHARTNAME>.chartgen.readAliases" }}
  {{- $settings := dict }}
  {{- range .gpu.table.aliases }}
    {{- $value := include "<CHARTNAME>.chartgen.valueAt" (list $.root .from) }}
    {{- $new := dict }}
    {{- if hasKey . "is" }}
      {{- $new = ternary (dict "value" .to) dict (eq $value (toJson .is)) }}
    {{- else }}
      {{- if .refused }}
        {{- $isUsed := ne (include "<CHARTNAME>.chartgen.valueAt" (list $.root .refused)) "null" }}
        {{- template "<CHARTNAME>.chartgen.stopIf" list $isUsed "aliased-setting" $ (dict "usual" .refused "alias" .from) }}
      {{- end }}
      {{- $_ := unset $.gpu.values (trimPrefix (print $.gpu.table.valuesKey ".") .from) }}
      {{- /* Such blocks often quote a count. */}}
      {{- $value = ternary (trimAll `"` $value | default "null") $value (eq .setting "count") }}
      {{- $new = ternary dict (printf `{"value": %s}` $value | fromJson) (has $value (list "null" `""` "0" `"0"`)) }}
    {{- end }}
    {{- if $new }}
      {{- $nested := ternary $value $new.value (hasKey $new "Error") }}
      {{- range splitList "." .setting | reverse }}
        {{- $nested = dict . $nested }}
      {{- end }}
      {{- $_ := mergeOverwrite $settings $nested }}
    {{- end }}
  {{- end }}
  {{- $_ := mergeOverwrite .gpu.values $settings }}
{{- end }}

{{- /* Prints, as JSON, the value at a dotted path. Takes a list: the root, the path. */}}
{{- define "<CHARTNAME>.chartgen.valueAt" }}
  {{- $found := dict "value" (omit (first .).Values) }}
  {{- range splitList "." (last .) }}
    {{- $_ := set $found "value" (index (ternary $found.value dict (kindIs "map" $found.value)) .) }}
  {{- end }}
  {{- toJson $found.value }}
{{- end }}

{{- /* Drops a count that the chart's own GPU block would not have applied. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.keepOwnCount" }}
  {{- /* A limit that the container has wins, and the block has a count of 1 whether or not the user asks for it. */}}
  {{- if or .own (and (eq .settings.access "host") (eq (int .settings.count) 1)) }}
    {{- $_ := set . "settings" (omit .settings "count") }}
  {{- end }}
{{- end }}
