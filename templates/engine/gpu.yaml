{{- /* Looks at all the wrapped templates together. It raises the errors that concern the whole chart, and
prints the RuntimeClasses. Helm renders deeper paths first, so the other templates reuse its work. */}}
[% if library_name %]
{{- include (print .Template.BasePath "/chartgen/_engine.tpl") (dict "root" . "wholeChart" true) }}
[% else %]
{{- template "chartgen.wholeChart" dict "root" . }}
[% endif %]
[% if hide_values %]
{{- /* The chart prints or hashes all of its values, so these alone would change its objects. */}}
[% if library_name %]
{{- $_ := unset .Values [[ go_string(library_name) ]] }}
[% endif %]
{{- if not (hasKey . "chartgenNotes") }}
  {{- $_ := unset [[ values_at("", key_path[:-1]) ]] [[ go_string(key_path[-1]) ]] }}
{{- end }}
[% endif %]
