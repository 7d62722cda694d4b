{{- /* The way in. A wrapped template gives its file, another template the workload that it asks about, and NOTES.txt nothing.
_values.tpl reads the values, _documents.tpl and _pods.tpl find the pods, _rows.tpl works out from _table.tpl
what each pod gains, and _merge.tpl adds that to the pod.
A define takes a dict and leaves its results there. In it, "gpu" is what the chart's templates share. */}}
{{- if not .root.chartgen }}
  {{- template "<CHARTNAME>.chartgen.readValues" . }}
{{- end }}
{{- $_ := set . "gpu" .root.chartgen }}
{{- if hasKey . "workload" }}
  {{- template "<CHARTNAME>.chartgen.describe" . }}
{{- else if and .file (not .root.chartgenProbe) }}
  {{- template "<CHARTNAME>.chartgen.wrap" . }}
{{- else if .isLast }}
  {{- if .gpu.isOn }}
    {{- template "<CHARTNAME>.chartgen.finish" . }}
  {{- end }}
{{- else if not .file }}
  {{- range keys .gpu.notes | sortAlpha }}
    {{- print "\nchartgen " . }}
  {{- end }}
{{- end }}

{{- /* Prints a wrapped template, with GPU access if that is on. Takes: root; gpu; file. */}}
{{- define "<CHARTNAME>.chartgen.wrap" }}
  {{- $path := print .root.Template.BasePath "/" .file }}
  {{- $outsideTheWrap := include $path (set (omit .root "chartgenInner") "chartgenProbe" true) }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (regexMatch `(?m)^\s*[^\s#-]` $outsideTheWrap) "not-wrapped" . }}
  {{- $_ := set . "text" (include $path (set .root "chartgenInner" true)) }}
  {{- $_ := unset .root "chartgenInner" }}
  {{- if has .file .gpu.dropped }}
    {{- $_ := set . "text" "" }}
  {{- end }}
  {{- if or .gpu.isOn .gpu.lifts }}
    {{- template "<CHARTNAME>.chartgen.changeText" . }}
  {{- end }}
  {{- .text }}
{{- end }}

{{- /* Checks the wrapped templates together, and prints the RuntimeClasses. Takes: root; gpu. */}}
{{- define "<CHARTNAME>.chartgen.finish" }}
  {{- $names := dict }}
  {{- range $file, $_ := .gpu.table.workloads }}
    {{- if not (hasKey $.gpu.names $file) }}
      {{- $_ := include (print $.root.Template.BasePath "/" $file) $.root }}
    {{- end }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (not (hasKey $.gpu.names $file)) "not-wrapped" $ (dict "file" $file) }}
    {{- range $name, $isAdded := get $.gpu.names $file | default dict }}
      {{- template "<CHARTNAME>.chartgen.stopIf" list (and (hasKey $names $name) (or $isAdded (get $names $name))) "name-taken" $ (dict "object" $name) }}
      {{- $_ := set $names $name $isAdded }}
    {{- end }}
  {{- end }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (not (or .gpu.chosen .gpu.table.isAdopted)) "no-workload-on" . }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (and (gt (len .gpu.chosen) 1) (not (or .gpu.table.workloadKeys .gpu.table.targets))) "ambiguous-target" . }}
  {{- if .gpu.settings.createRuntimeClass }}
    {{- template "<CHARTNAME>.chartgen.createClasses" . }}
  {{- else if and .gpu.settings.verifyRuntimeClass .gpu.classUsers }}
    {{- template "<CHARTNAME>.chartgen.if-this-is-forbidden-set-verifyRuntimeClass=false" . }}
  {{- end }}
{{- end }}

{{- /* Stops if the cluster lacks a class that pods are about to get. Helm quotes this name if it may not look. Takes: root; gpu. */}}
{{- define "<CHARTNAME>.chartgen.if-this-is-forbidden-set-verifyRuntimeClass=false" }}
  {{- $ownTexts := "" }}
  {{- range .gpu.table.classTemplates }}
    {{- $ownTexts = print $ownTexts (include (print $.root.Template.BasePath "/" .) $.root) "\n" }}
  {{- end }}
  {{- $checked := omit .gpu.classes }}
  {{- range .gpu.classUsers }}
    {{- $running := dict }}
    {{- if and $.root.Release.IsUpgrade (ne .object.kind "DaemonSet") }}
      {{- $running = lookup .object.apiVersion .object.kind (.object.metadata.namespace | default $.root.Release.Namespace) .objectName }}
    {{- end }}
    {{- $hasItAlready := contains (printf `"runtimeClassName":%q` .name) (toJson $running.spec) }}
    {{- if not (or $hasItAlready (hasKey $checked .name) (regexMatch (printf `name: ["']?%s["']?\s` .name) $ownTexts)) }}
      {{- $_ := set $checked .name true }}
      {{- if not (lookup "node.k8s.io/v1" "RuntimeClass" "" .name) }}
        {{- /* A cluster's list has items even when it is empty. `helm template` gives none. */}}
        {{- template "<CHARTNAME>.chartgen.stopIf" list (hasKey (lookup "node.k8s.io/v1" "RuntimeClass" "" "") "items") "runtime-class-missing" $ . }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end -}}
