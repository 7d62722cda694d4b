{{- /* Prints the first twenty of a list of names. */}}
{{- define "chartgen.listing" }}
  {{- slice . 0 (min 20 (len .)) | join ", " | default "none" }}
  {{- if gt (len .) 20 }} and {{ sub (len .) 20 }} more{{ end }}
{{- end }}
