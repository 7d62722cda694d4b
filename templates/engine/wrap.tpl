{{- /* Prints one wrapped template, with GPU access if that is on. Takes: root; file. */}}
{{- define "chartgen.wrap" }}
  {{- $text := include "chartgen.original" . }}
  {{- $done := get (.root.chartgenDone | default dict) (print .file $text) }}
  {{- $source := $done | default (dict "file" .file "text" $text "documents" (list (dict "text" $text))) }}
  {{- if and (not $done) ([[ has_work() ]]) }}
    {{- template "chartgen.run" dict "root" .root "chart" .chart "sources" (list $source) }}
  {{- end }}
  {{- range $index, $document := $source.documents }}
    {{- print (ternary "---" "" (gt $index 0)) .text }}
  {{- end }}
{{- end }}

{{- /* Prints what the template gives by itself. The probe gives only the text outside the wrap. */}}
{{- define "chartgen.original" }}
  {{- $path := print .root.Template.BasePath "/" .file }}
  {{- if regexMatch `(?m)^\s*[^\s#-]` (include $path (set (omit .root "chartgenInner") "chartgenProbe" true)) }}
    {{- fail (printf [[ go_string(not_wrapped) ]] .file) }}
  {{- end }}
  {{- include $path (set .root "chartgenInner" true) }}
  {{- $_ := unset .root "chartgenInner" }}
{{- end }}
