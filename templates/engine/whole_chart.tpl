{{- /* Transforms all the wrapped templates at once, for gpu.yaml. Takes: root. */}}
{{- define "chartgen.wholeChart" }}
  {{- $root := .root }}
  {{- if [[ has_work() ]] }}
    {{- /* Render on a copy, or a template that changes .Values would change it twice. */}}
    {{- $copy := set (omit $root) "Values" (deepCopy $root.Values) }}
    {{- $done := dict }}
    {{- $sources := list }}
    {{- range $file := [[ of_chart("files", go_list(rendered_files)) ]] }}
      {{- $_ := set $copy "Template" (dict "Name" (print $root.Template.BasePath "/" $file) "BasePath" $root.Template.BasePath) }}
[% if preludes or is_library %]
      {{- if has $file ([[ of_chart("preludes | default list", go_list(preludes)) ]]) }}
        {{- /* This one is rendered only for what it does to .Values. */}}
        {{- $_ := include $copy.Template.Name $copy }}
      {{- else }}
[% endif %]
[% filter indent(2 if preludes or is_library else 0, first=True) %]
      {{- $sources = append $sources (dict "file" $file "text" (include "chartgen.original" (dict "root" $copy "file" $file))) }}
      {{- $_ := set $done (print $file (last $sources).text) (last $sources) }}
[% endfilter %]
[% if preludes or is_library %]
      {{- end }}
[% endif %]
    {{- end }}
    {{- template "chartgen.run" dict "root" (set $root "chartgenDone" $done) "chart" .chart "sources" $sources "wholeChart" true }}
[% if is_library %]
  {{- else if and (not .chart.isAdopted) (omit .chart.values [[ go_words(setting_names + vendors | list) ]]) }}
    {{- /* A library brings no schema for this chart's values, and a misspelt switch must not pass for off. */}}
    {{- template "chartgen.start" dict "root" $root "chart" .chart }}
[% endif %]
  {{- end }}
{{- end }}
