{{- /* Follows a path from a map, and edits what it leads to. What that leaves empty goes too. Takes: job, the edit; holder; at. */}}
{{- define "<CHARTNAME>.chartgen.editEntry" }}
  {{- $job := .job }}
  {{- $key := first .at }}
  {{- $value := index .holder $key }}
  {{- $wasFilled := not (empty $value) }}
  {{- if not (rest .at) }}
    {{- template "<CHARTNAME>.chartgen.editKey" . }}
  {{- else if kindIs "slice" $value }}
    {{- $items := dict "job" $job "items" $value "at" (rest .at) }}
    {{- template "<CHARTNAME>.chartgen.editItems" $items }}
    {{- $_ := set .holder $key $items.kept }}
  {{- else if or (kindIs "map" $value) (and (hasKey $job "becomes") (not (hasKey $job "was")) (kindIs "string" (index .at 1))) }}
    {{- $_ := set .holder $key (ternary $value dict (kindIs "map" $value)) }}
    {{- template "<CHARTNAME>.chartgen.editEntry" dict "job" $job "holder" (get .holder $key) "at" (rest .at) }}
  {{- end }}
  {{- if and (rest .at) $wasFilled (empty (get .holder $key)) (ne $key (toString $job.keepsEmpty)) }}
    {{- $_ := unset .holder $key }}
  {{- end }}
{{- end }}

{{- /* Edits the last key of a path. A value that the chart's user has changed is not replaced. Takes: job; holder; at. */}}
{{- define "<CHARTNAME>.chartgen.editKey" }}
  {{- $key := first .at }}
  {{- $value := index .holder $key }}
  {{- if deepEqual $value .job.was }}
    {{- $_ := set .job "isAsWritten" true }}
  {{- end }}
  {{- if not (hasKey .job "becomes") }}
    {{- if and .job.renames .job.resource (hasKey .holder $key) }}
      {{- $_ := set (unset .holder $key) .job.resource $value }}
    {{- else }}
      {{- $_ := unset .holder $key }}
    {{- end }}
  {{- else if deepEqual $value .job.was }}
    {{- $_ := set .holder $key .job.becomes }}
  {{- end }}
{{- end }}

{{- /* Edits the items of a list that the path's next step matches, and sets kept to the new list. Takes: job; items; at. */}}
{{- define "<CHARTNAME>.chartgen.editItems" }}
  {{- $kept := list }}
  {{- range $item := .items }}
    {{- $isMatch := true }}
    {{- range $field, $wanted := first $.at }}
      {{- $fields := ternary $item dict (kindIs "map" $item) }}
      {{- $isMatch = deepEqual $wanted (ternary $item (get $fields $field) (eq $field "is")) }}
    {{- end }}
    {{- if and $isMatch (rest $.at) (kindIs "map" $item) }}
      {{- template "<CHARTNAME>.chartgen.editEntry" dict "job" $.job "holder" $item "at" (rest $.at) }}
      {{- $isMatch = empty $item }}
    {{- else if $isMatch }}
      {{- $_ := set $.job "isAsWritten" true }}
    {{- end }}
    {{- if not $isMatch }}
      {{- $kept = append $kept $item }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "kept" $kept }}
{{- end }}
