{{- /* Copies the chart's own spellings of settings into the GPU values. An empty one counts as unset. */}}
{{- define "<CHARTNAME>.gpu.readAliases" }}
  {{- $settings := dict }}
  {{- range .table.aliases }}
    {{- $value := include "<CHARTNAME>.gpu.valueAt" (list $.root .from) }}
    {{- $new := dict }}
    {{- if hasKey . "is" }}
      {{- $new = ternary (dict "value" .to) dict (eq $value (toJson .is)) }}
    {{- else }}
      {{- if .refused }}
        {{- $isUsed := ne (include "<CHARTNAME>.gpu.valueAt" (list $.root .refused)) "null" }}
        {{- template "<CHARTNAME>.gpu.stopIf" list $ $isUsed "aliased-setting" (printf "%s is not read. Set %s instead." .refused .from) }}
      {{- end }}
      {{- $_ := unset $.values (trimPrefix (print $.table.valuesKey ".") .from) }}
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
  {{- $_ := mergeOverwrite .values $settings }}
{{- end }}

{{- /* Prints, as JSON, the value at a dotted path. Takes a list: the root, the path. */}}
{{- define "<CHARTNAME>.gpu.valueAt" }}
  {{- $found := dict "value" (omit (first .).Values) }}
  {{- range splitList "." (last .) }}
    {{- $_ := set $found "value" (index (ternary $found.value dict (kindIs "map" $found.value)) .) }}
  {{- end }}
  {{- toJson $found.value }}
{{- end }}
