{{- /*
Follows a dotted path. Takes: in; path ("." is `in` itself); create, to make missing maps.
Sets: found, which is empty when the path leads nowhere.
*/ -}}
{{- $node := .in }}
{{- range $key := .path | splitList "." | compact }}
  {{- if not (kindIs "map" $node) }}
    {{- $node = "" }}
  {{- else }}
    {{- if and $.create (not (get $node $key)) }}
      {{- $_ := set $node $key dict }}
    {{- end }}
    {{- $node = get $node $key }}
  {{- end }}
{{- end }}
{{- $_ := set . "found" $node -}}
