{{- /* The way in for the charts that use this library. The number says which form their tables have. */}}
{{- if ne (int .chart.interface) 2 }}
  {{- $problem := printf "the chart %s and its library come from versions of chartgen that do not match." .root.Chart.Name }}
  {{- fail (print "chartgen error[library-mismatch]: " $problem " Run `chartgen generate` on both, and then `helm dependency update`.") }}
{{- end }}
{{- include (print .library "/_main.tpl") . -}}
