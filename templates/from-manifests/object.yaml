[% if condition %]
{{- if [[ condition ]] }}
[% endif %]
[[ body ]]
[% if annotations %]
{{- else if [[ annotations ]] }}
{{- fail [[ go_string(unused_annotations) ]] }}
[% endif %]
[% if condition %]
{{- end }}
[% endif %]
