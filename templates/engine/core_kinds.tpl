{{- /* Sets a workload's pools: its pod spec, with the containers by name. An object without pods has none. */}}
{{- define "chartgen.findPools" }}
  {{- $kind := printf "%s/%v" (dir (.object.apiVersion | default "")) .object.kind | trimPrefix "./" }}
  {{- with $path := get .run.data.podTemplates $kind }}
[% if "workload_checks" in parts %]
    {{- template "chartgen.checkShape" dict "run" $.run "workload" $.id "value" $.object "path" (print $path ".spec") }}
[% endif %]
    {{- $template := $.object }}
    {{- range compact (splitList "." $path) }}
      {{- $template = get $template . | default dict }}
    {{- end }}
    {{- if kindIs "map" $template.spec }}
      {{- $pool := dict "id" $.id "template" $template "metadataPath" (print $path ".metadata") "holder" $.object
            "spec" $template.spec "containers" dict "names" list }}
[% if "workload_checks" in parts %]
      {{- /* What is of the wrong type here gets its own error, if the workload is chosen. */}}
      {{- range list $template.spec.containers $template.spec.initContainers }}
        {{- range ternary . (list .) (kindIs "slice" .) }}
          {{- if kindIs "map" . }}
            {{- $_ := set $pool "names" (append $pool.names (.name | default "" | toString)) }}
            {{- $_ := set $pool.containers (last $pool.names) . }}
          {{- end }}
        {{- end }}
      {{- end }}
[% else %]
      {{- range concat ($template.spec.containers | default list) ($template.spec.initContainers | default list) | compact }}
        {{- $_ := set $pool "names" (append $pool.names (.name | default "" | toString)) }}
        {{- $_ := set $pool.containers (last $pool.names) . }}
      {{- end }}
[% endif %]
      {{- $_ := set $ "pools" (list $pool) }}
    {{- end }}
  {{- end }}
{{- end }}
