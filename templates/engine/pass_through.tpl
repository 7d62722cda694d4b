{{- /* Reads a workload's marker, which an earlier rendering left. A split's copy answers to its original's id. */}}
{{- define "chartgen.readMarker" }}
  {{- $_ := set . "marker" (get ((.object.metadata).annotations | default dict) "chartgen/gpu") }}
  {{- $_ := set . "originalId" .id }}
  {{- if .marker }}
    {{- with get (((.object.spec).selector).matchLabels | default dict) "chartgen/gpu-vendor" }}
      {{- $_ := set $ "originalId" (trimSuffix (print "-" .) $.id) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Leaves a workload with a marker as it is, if the marker has the wanted settings. Takes: workload; wanted. */}}
{{- define "chartgen.passThrough" }}
  {{- $details := dict "run" .workload.run "workload" .workload.id "recorded" .workload.marker "wanted" .wanted }}
  {{- if ne .workload.marker .wanted }}
    {{- template "chartgen.report" set $details "code" "already-rendered" }}
  {{- end }}
  {{- range .workload.pools }}
    {{- range .pods }}
      {{- template "chartgen.setRuntimeClass" . }}
    {{- end }}
  {{- end }}
  {{- template "chartgen.report" set $details "code" "passed-through" }}
{{- end }}
