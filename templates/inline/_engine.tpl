{{- /* Prints, as YAML, whether a workload's GPU is enabled, and its vendor, count and access. Takes: root; workload, its key. */}}
{{- $root := omit .root }}
{{- range $file, $entry := (include (print .root.Template.BasePath "/chartgen/_table.tpl") . | fromYaml).workloads }}
  {{- if eq $entry.key $.workload }}
    {{- $_ := merge $root (dict "chartgenFile" $file "chartgenProbe" true) }}
  {{- end }}
{{- end }}
{{- if not $root.chartgenFile }}
  {{- fail (printf "chartgen error[unknown-workload]: chartgen.yaml has no workload %s." .workload) }}
{{- end }}
{{- $answer := pick (include "<CHARTNAME>.gpu" $root | fromYaml) "enabled" "vendor" "count" "access" }}
{{- merge $answer (dict "enabled" false "vendor" "" "count" 0 "access" "") | toYaml }}
