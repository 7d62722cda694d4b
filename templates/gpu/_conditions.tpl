{{- /* Prints "true" if a pool meets the conditions of an entry of the table's workloads. Takes: object; pool; conditions. */}}
{{- define "<CHARTNAME>.chartgen.meetsConditions" }}
  {{- $wanted := .conditions }}
  {{- $isMet := or (not $wanted.hasContainer) (has $wanted.hasContainer .pool.names) }}
  {{- $isMet = and $isMet (or (not $wanted.poolsOf) (deepEqual $wanted.poolsOf (.pool.rule).each)) }}
  {{- range $key, $value := $wanted.labels }}
    {{- $isMet = and $isMet (deepEqual $value (get (($.object.metadata).labels | default dict) $key)) }}
  {{- end }}
  {{- if $isMet }}true{{ end }}
{{- end }}
