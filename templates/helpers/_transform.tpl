{{- /*
The whole transformation of some rendered text.
Takes: job; text; wholeChart, when the text is that of every wrapped template.
Sets in job: objects, workloads, and documents, each with its text, object, changed, and the
companions and copies to emit beside it.
*/ -}}
{{- $job := .job }}
{{- range $vendor := $job.settings.vendor | default "<vendor>" | toStrings }}
  {{- if not (kindIs "map" (get $job.settings $vendor)) }}
    {{- include $job.report (dict "job" $job "code" "missing-profile" "vendor" $vendor) }}
  {{- end }}
{{- end }}

{{- /* Split as Helm does, at any line that starts with three dashes. */}}
{{- $documents := list }}
{{- $_ := set $job "objects" list }}
{{- $_ := set $job "workloads" list }}
{{- range $part := regexSplit "(?m)^---" (.text | replace "<no value>" "" | trim) -1 }}
  {{- if trim $part }}
    {{- $text := print (trim $part) "\n" }}
    {{- $document := dict "text" $text "object" (fromYaml $text) "companions" list "copies" list }}
    {{- $documents = append $documents $document }}
    {{- include (print $job.lib "_workloads.tpl") (dict "job" $job "document" $document "object" $document.object) }}
  {{- end }}
{{- end }}
{{- $_ := set $job "documents" $documents }}

{{- include (print $job.lib "_targets.tpl") . }}
{{- range $workload := $job.workloads }}
  {{- if $workload.choices }}
    {{- include (print $job.lib "_workload.tpl") (dict "job" $job "workload" $workload) }}
  {{- end }}
{{- end }}

{{- /* What is added must not take another object's name. */}}
{{- $taken := dict }}
{{- range $object := $job.objects }}
  {{- $metadata := $object.metadata }}
  {{- $_ := set $taken (toJson (list $object.kind $metadata.name ($metadata.namespace | default ""))) true }}
{{- end }}
{{- range $document := $documents }}
  {{- range $object := concat $document.companions $document.copies }}
    {{- $metadata := $object.metadata }}
    {{- $identity := toJson (list $object.kind $metadata.name ($metadata.namespace | default "")) }}
    {{- if hasKey $taken $identity }}
      {{- include $job.report (dict "job" $job "code" "name-taken" "object" (print $object.kind "/" $metadata.name)) }}
    {{- end }}
    {{- $_ := set $taken $identity true }}
  {{- end }}
{{- end -}}
