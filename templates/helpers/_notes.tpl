{{- /* The warnings and notes that gpu.yaml collected, for NOTES.txt. Takes the chart's context. */ -}}
{{- if hasKey . "chartgenNotes" }}
  {{- range .chartgenNotes }}
    {{- print "\n" . }}
  {{- end }}
{{- else }}
  {{- print "\n" [[ go_string(off_note) ]] }}
{{- end -}}
