{{- /* Asks for devices in each chosen container. Only a count that the user set overrides its own. Takes a pod. */}}
{{- define "chartgen.addDevices" }}
  {{- $resource := .profile.resourceName }}
  {{- range $name, $container := ternary .containers dict (eq .access "devicePlugin") }}
    {{- $limit := index ((.resources).limits | default dict) $resource }}
    {{- $request := index ((.resources).requests | default dict) $resource }}
    {{- if $.count }}
      {{- $limit = $.count }}
      {{- if not (kindIs "invalid" $request) }}
        {{- $_ := set .resources.requests $resource $.count }}
      {{- end }}
    {{- else if kindIs "invalid" $limit }}
      {{- /* A request alone is invalid, so it becomes the limit too. */}}
      {{- $limit = ternary 1 $request (kindIs "invalid" $request) }}
    {{- end }}
    {{- $_ := mergeOverwrite $container (dict "resources" (dict "limits" (dict $resource $limit))) }}
    {{- if eq (toString $limit) "0" }}
      {{- template "chartgen.report" dict "pod" $ "code" "zero-devices" "container" $name "resource" $resource }}
    {{- end }}
  {{- end }}
[% if "dra" in parts %]
  {{- if eq .access "dra" }}
    {{- template "chartgen.addClaims" . }}
  {{- end }}
[% endif %]
[% if "resources" in parts %]
  {{- if .devices }}
    {{- template "chartgen.addResources" . }}
  {{- end }}
[% endif %]
{{- end }}
