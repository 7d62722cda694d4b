{{- /* Gives a workload Kueue's label, at the place where its kind has it. Takes a pod. */}}
{{- define "chartgen.addQueue" }}
  {{- if .settings.queueName }}
    {{- $group := .object.apiVersion | default "" | splitList "/" | initial | join "/" }}
    {{- $path := get .run.data.queuePlaces (print $group "/" .object.kind) }}
    {{- if not $path }}
      {{- template "chartgen.report" dict "pod" . "code" "kind-has-no-queue" }}
    {{- else }}
      {{- $fields := dict "labels" (dict "kueue.x-k8s.io/queue-name" .settings.queueName) }}
      {{- range splitList "." $path | reverse }}
        {{- $fields = dict . $fields }}
      {{- end }}
      {{- template "chartgen.add" dict "pod" . "to" .object "fields" $fields }}
      {{- if and (rest (.modelTerms | default list)) (ne .access "dra") }}
        {{- template "chartgen.report" dict "pod" . "code" "queue-needs-one-label" }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
