{{- /*
Stops the render with an error, or keeps a warning or note for NOTES.txt.
Takes: job; code; and a value for each {placeholder} in that code's text.
*/ -}}
{{- $texts := dict
[% for code, entry in messages.items() %]
  [[ go_string(code) ]] (list [[ go_string(entry.severity) ]]
    [[ go_string(entry.message) ]]
    [[ go_string(entry.remedy) ]])
[% endfor %]
}}
{{- $entry := get $texts .code }}
{{- $text := rest $entry | join " " | replace "{key}" .job.key }}
{{- range $name, $value := omit . "job" "code" }}
  {{- $text = replace (print "{" $name "}") (toString $value) $text }}
{{- end }}
{{- $line := print "chartgen " (first $entry) "[" .code "]: " $text }}
{{- if eq (first $entry) "error" }}
  {{- fail $line }}
{{- end }}
{{- $_ := set .job.said $line true -}}
