{{- /* Looks at all the wrapped templates together. It raises the errors that concern the whole chart, and
prints the RuntimeClasses. Helm renders deeper paths first, so the other templates reuse its work. */}}
{{- if [[ is_on("") ]] }}
  {{- /* Render on a copy, or a template that changes .Values would change it twice. */}}
  {{- $copy := set (omit .) "Values" (deepCopy .Values) }}
  {{- $done := dict }}
  {{- $sources := list }}
  {{- range $file := [[ go_list(rendered_files) ]] }}
    {{- $_ := set $copy "Template" (dict "Name" (print $.Template.BasePath "/" $file) "BasePath" $.Template.BasePath) }}
[% if preludes %]
    {{- if has $file ([[ go_list(preludes) ]]) }}
      {{- /* This one is rendered only for what it does to .Values. */}}
      {{- $_ := include $copy.Template.Name $copy }}
    {{- else }}
[% endif %]
[% filter indent(2 if preludes else 0, first=True) %]
    {{- $sources = append $sources (dict "file" $file "text" (include "chartgen.original" (dict "root" $copy "file" $file))) }}
    {{- $_ := set $done (print $file (last $sources).text) (last $sources) }}
[% endfilter %]
[% if preludes %]
    {{- end }}
[% endif %]
  {{- end }}
  {{- template "chartgen.run" dict "root" (set . "chartgenDone" $done) "sources" $sources "wholeChart" true }}
[% if hide_values %]
{{- else }}
  {{- /* The chart prints or hashes all of its values, so the GPU block alone would change its objects. */}}
  {{- $_ := unset [[ values_at("", key_path[:-1]) ]] [[ go_string(key_path[-1]) ]] }}
[% endif %]
{{- end }}
