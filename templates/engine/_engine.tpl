[# The frame of a chart's _engine.tpl. Each part has a twin of the same name in chartgen/gpu/. #]
{{- /* Gives the wrapped templates' workloads GPU access: it renders a template, changes the objects and prints them again.
Each define takes a dict. "run" holds what one rendering shares, and "pod" one pod spec with a vendor's profile for it.
The names carry a hash of this file, so that charts under one umbrella cannot replace each other's. */}}
[% if is_library %]
{{- /* Each chart that calls this file describes itself in .chart. */}}
{{- if ne (int .chart.interface) [[ interface ]] }}
  {{- fail (printf [[ go_string(library_mismatch) ]] .root.Chart.Name) }}
{{- else if .wholeChart }}
  {{- template "chartgen.wholeChart" . }}
{{- else if hasKey . "workload" }}
[% else %]
{{- if hasKey . "workload" }}
[% endif %]
  {{- template "chartgen.describe" . }}
{{- else if not .file }}
  {{- /* NOTES.txt shows the warnings that gpu.yaml left in the context. */}}
  {{- ternary .root.chartgenNotes [[ off_note ]] (hasKey .root "chartgenNotes") }}
{{- else if not .root.chartgenProbe }}
  {{- template "chartgen.wrap" . }}
{{- end }}
[% for part in parts %]

[% include "engine/" ~ part ~ ".tpl" %]
[% endfor %]
{{- /* The end of the file prints nothing. */ -}}
