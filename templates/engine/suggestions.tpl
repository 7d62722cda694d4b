{{- /* Prints the choices, and first those that start most like the word. Takes: word; choices. */}}
{{- define "chartgen.suggest" }}
  {{- $near := list }}
  {{- range $length := untilStep 2 (int (add1 (min 40 (len .word)))) 1 }}
    {{- $alike := list }}
    {{- range $.choices }}
      {{- if hasPrefix (lower $.word | trunc $length) (lower .) }}
        {{- $alike = append $alike . }}
      {{- end }}
    {{- end }}
    {{- $near = $alike | default $near }}
  {{- end }}
  {{- with $near }}Did you mean {{ join " or " . }}? {{ end -}}
  Choose from: {{ join ", " .choices }}.
{{- end }}
