{{- /*
Adds an object, or a List's items, to job.objects, and those that have pods to job.workloads.
Takes: job; document; object.
*/ -}}
{{- $job := .job }}
{{- $object := .object }}
{{- if and (hasSuffix "List" (toString $object.kind)) (kindIs "slice" $object.items) }}
  {{- range $item := compact $object.items }}
    {{- include (print $job.lib "_workloads.tpl") (dict "job" $job "document" $.document "object" $item) }}
  {{- end }}
{{- else if $object.kind }}
  {{- $_ := set $job "objects" (append $job.objects $object) }}
  {{- $metadata := $object.metadata }}
  {{- $annotations := $metadata.annotations | default dict }}
  {{- $workload := dict "job" $job "object" $object }}
  {{- if kindIs "invalid" (index $annotations "helm.sh/hook") }}
    {{- include (print $job.lib "_pools.tpl") $workload }}
  {{- end }}
  {{- if $workload.pools }}
    {{- $name := $metadata.name | default ($metadata.generateName | default "" | trimSuffix "-") | toString }}
    {{- $id := print $object.kind "/" $name }}
    {{- $marker := get $annotations "chartgen/gpu" }}
    {{- /* A split's copy answers to its original's name. */}}
    {{- $originalId := $id }}
    {{- if $marker }}
      {{- with get ((($object.spec).selector).matchLabels | default dict) "chartgen/gpu-vendor" }}
        {{- $originalId = trimSuffix (print "-" .) $id }}
      {{- end }}
    {{- end }}
    {{- $_ := set $job "workloads" (append $job.workloads (dict
          "object" $object "document" .document "pools" $workload.pools
          "name" $name "id" $id "originalId" $originalId "marker" $marker
          "isDaemonSet" (eq $object.kind "DaemonSet"))) }}
  {{- end }}
{{- end -}}
