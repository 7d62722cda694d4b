{{- /* Refuses a chosen pool whose fields are not of the types that the engine relies on. Takes: workload; pool. */}}
{{- define "chartgen.checkPool" }}
  {{- $run := .workload.run }}
  {{- $about := dict "run" $run "workload" .pool.id }}
  {{- template "chartgen.checkShape" merge (dict "value" .workload.object "shape" $run.data.shapes.workload) $about }}
  {{- if not .workload.name }}
    {{- template "chartgen.report" merge (dict "code" "invalid-workload" "problem" "it has no metadata.name") $about }}
  {{- end }}
  {{- template "chartgen.checkShape" merge (dict "value" .pool.spec "shape" $run.data.shapes.pod) $about }}
  {{- if .pool.metadataPath }}
    {{- template "chartgen.checkShape" merge (dict "value" .pool.holder "path" .pool.metadataPath "shape" $run.data.shapes.metadata) $about }}
  {{- end }}
[% if "split" in parts %]
  {{- if .workload.isDaemonSet }}
    {{- template "chartgen.checkShape" merge (dict "value" .workload.object "path" "spec.selector.matchLabels" "shape" dict) $about }}
  {{- end }}
[% endif %]
  {{- range $name, $container := .pool.containers }}
    {{- template "chartgen.checkShape" merge (dict "value" . "shape" $run.data.shapes.container "where" (print "container " $name ": ")) $about }}
  {{- end }}
  {{- if eq .workload.object.kind "StatefulSet" }}
    {{- template "chartgen.checkShape" merge (dict "value" .workload.object "shape" $run.data.shapes.statefulSet) $about }}
  {{- end }}
{{- end }}

{{- /* Compares a value with an example of its shape. Takes: run; workload; value; shape; path, to the shape; where. */}}
{{- define "chartgen.checkShape" }}
  {{- $shape := .shape }}
  {{- range .path | default "" | splitList "." | compact | reverse }}
    {{- $shape = dict . $shape }}
  {{- end }}
  {{- $where := .where | default "" }}
  {{- $problem := dict "run" .run "workload" .workload "code" "invalid-workload" }}
  {{- if or (kindIs "invalid" .value) (kindIs "invalid" $shape) }}
  {{- else if ne (kindOf .value) (kindOf $shape) }}
    {{- $type := get (dict "map" "a map" "slice" "a list" "string" "text") (kindOf $shape) }}
    {{- template "chartgen.report" set $problem "problem" (print (trimSuffix "." $where) " must be " $type) }}
  {{- else if kindIs "slice" $shape }}
    {{- range $index, $item := .value }}
      {{- $at := print (trimSuffix "." $where) "[" $index "]" }}
      {{- if kindIs "invalid" $item }}
        {{- template "chartgen.report" set $problem "problem" (print $at " is empty") }}
      {{- end }}
      {{- template "chartgen.checkShape" dict "run" $.run "workload" $.workload "value" $item "shape" (first $shape) "where" (print $at ".") }}
    {{- end }}
  {{- else if kindIs "map" $shape }}
    {{- range $key, $inner := $shape }}
      {{- if hasKey $.value $key }}
        {{- template "chartgen.checkShape" dict "run" $.run "workload" $.workload "value" (get $.value $key) "shape" $inner "where" (print $where $key ".") }}
      {{- else }}
        {{- range $own := keys $.value | sortAlpha }}
          {{- if eq (lower $own) (lower $key) }}
            {{- template "chartgen.report" set $problem "problem" (print $where $own " is in the wrong case; write " $key) }}
          {{- end }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
