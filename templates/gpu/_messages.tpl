{{- /* Stops Helm if a condition holds. Takes a list: the condition, and then what "message" takes. */}}
{{- define "<CHARTNAME>.chartgen.stopIf" }}
  {{- if first . }}
    {{- fail (printf "chartgen error[%s]: %s" (index . 1) (include "<CHARTNAME>.chartgen.message" (rest .))) }}
  {{- end }}
{{- end }}

{{- /* Keeps a message for NOTES.txt. It takes what "message" takes. */}}
{{- define "<CHARTNAME>.chartgen.note" }}
  {{- $_ := set (index . 1).gpu.notes (printf "note[%s]: %s" (first .) (include "<CHARTNAME>.chartgen.message" .)) true }}
{{- end }}

{{- /* Prints one of the table's messages. Takes a list: its code, a dict with gpu, and maybe another. They have its {words}. */}}
{{- define "<CHARTNAME>.chartgen.message" }}
  {{- $about := index . 1 }}
  {{- range $index, $part := regexSplit "[{}]" (get $about.gpu.table.messages (first .)) -1 }}
    {{- ternary $part (get (last $) $part | default (get $about $part) | default (get $about.gpu $part)) (eq (mod $index 2) 0) }}
  {{- end }}
{{- end }}
