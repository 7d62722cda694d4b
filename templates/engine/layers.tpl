{{- /* Sets found: the networks or the sharing methods that this platform has. Takes: pod; entries. */}}
{{- define "chartgen.onThisPlatform" }}
  {{- $_ := set . "found" dict }}
  {{- range $name, $entry := .entries }}
    {{- if not (has $.pod.run.platform (.skipOn | default list)) }}
      {{- $_ := set $.found $name $entry }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Gives a pod's profile the fields of a network or a sharing method that the usual steps add. Takes: pod; layer. */}}
{{- define "chartgen.layOnProfile" }}
  {{- $profile := omit .pod.profile }}
  {{- range $key, $value := pick .layer "env" "volumes" "volumeMounts" "nodeSelector" "podLabels" "podAnnotations" "schedulerName" "resourceName" }}
    {{- if $value }}
      {{- template "chartgen.layOver" dict "run" $.pod.run "profile" $profile "key" $key "value" $value }}
    {{- end }}
  {{- end }}
  {{- $_ := set .pod "profile" $profile }}
  {{- $ofProfile := pick $profile [[ go_words(plain_keys) ]] }}
  {{- $ofTarget := pick (.pod.target | default dict) [[ go_words(plain_keys) ]] }}
  {{- $_ := set .pod "plainFields" (mergeOverwrite (deepCopy $ofProfile) $ofTarget) }}
{{- end }}

{{- /* Adds the fields of a layer that no profile has, and says which of them Pod Security refuses. Takes: pod; layer. */}}
{{- define "chartgen.addLayerFields" }}
  {{- range $container := .pod.containers }}
    {{- range $resource, $amount := $.layer.limits }}
      {{- $own := $container.resources | default dict }}
      {{- $amounts := list (index ($own.limits | default dict) $resource) (index ($own.requests | default dict) $resource) $amount }}
      {{- $_ := mergeOverwrite $container (dict "resources" (dict "limits" (dict $resource (without $amounts nil | first)))) }}
    {{- end }}
  {{- end }}
  {{- $wanted := append (.layer.capabilities | default list) (and .layer.hostIPC "hostIPC") | compact }}
  {{- if and $wanted (or (.pod.pool.rule).lacks (.pod.pool.rule).view) }}
    {{- template "chartgen.report" dict "pod" .pod "code" "field-left-out" "field" (join " and " $wanted) "advice" [[ go_string(no_place) ]] }}
    {{- $wanted = list }}
  {{- else }}
    {{- range and .layer.capabilities .pod.containers | default list }}
      {{- template "chartgen.add" dict "pod" $.pod "to" . "fields" (dict "securityContext" (dict "capabilities" (dict "add" $.layer.capabilities))) }}
    {{- end }}
    {{- if .layer.hostIPC }}
      {{- template "chartgen.add" dict "pod" .pod "to" .pod.pool.spec "fields" (dict "hostIPC" true) }}
    {{- end }}
  {{- end }}
  {{- range .layer.volumes }}
    {{- $wanted = append $wanted (and .hostPath "host paths") | compact | uniq }}
  {{- end }}
  {{- with $wanted }}
    {{- template "chartgen.report" dict "pod" $.pod "code" "needs-privilege" "name" $.layer.name "what" (join " and " .) }}
  {{- end }}
  {{- with .layer.advice }}
    {{- template "chartgen.report" dict "pod" $.pod "code" "left-to-you" "name" $.layer.name "advice" . }}
  {{- end }}
{{- end }}
