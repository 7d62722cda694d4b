{{- /* Takes the old GPU lines out of an object, and sets lifts, those of its pools. Takes: source; gpu; object. */}}
{{- define "<CHARTNAME>.chartgen.liftObject" }}
  {{- $_ := set . "lifts" list }}
  {{- range .gpu.lifts }}
    {{- if and (eq .written.file $.source.file) (deepEqual .kind $.object.kind) }}
      {{- $_ := set $ "lifts" (append $.lifts .) }}
      {{- template "<CHARTNAME>.chartgen.makeEdits" dict "gpu" $.gpu "object" $.object "lift" . }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Makes a lift's edits. Devices are renamed last, since another edit may remove them. Takes: gpu; object; lift. */}}
{{- define "<CHARTNAME>.chartgen.makeEdits" }}
  {{- $lift := .lift }}
  {{- range $renames := list false true }}
    {{- range $edit := $lift.edits }}
      {{- if eq $renames (hasKey $edit "renames") }}
        {{- $job := deepCopy $edit }}
        {{- if $renames }}
          {{- $pod := dict "gpu" $.gpu "settings" $lift.settings "vendor" (first $lift.vendors) }}
          {{- template "<CHARTNAME>.chartgen.chooseRow" $pod }}
          {{- $_ := set $job "resource" $pod.row.resourceName }}
        {{- end }}
        {{- template "<CHARTNAME>.chartgen.editEntry" dict "job" $job "holder" $.object "at" $edit.at }}
        {{- /* A setting that was read from an entry is wrong once the values have changed that entry. */}}
        {{- $entry := ternary (last $edit.at) "affinity" (kindIs "string" (last $edit.at)) }}
        {{- range $edit.reads }}
          {{- $words := dict "workload" $lift.workload "entry" $entry "setting" . }}
          {{- template "<CHARTNAME>.chartgen.stopIf" list (and (get $lift.carries .) (not $job.isAsWritten)) "gpu-line-changed" $ $words }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
