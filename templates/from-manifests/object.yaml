[% if condition %]
{{- if [[ condition ]] }}
[% endif %]
[[ body ]]
[% if condition %]
{{- end }}
[% endif %]
