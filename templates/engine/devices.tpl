{{- /* Asks for devices in each chosen container. Only a count that the user set overrides its own. Takes a pod. */}}
{{- define "chartgen.addDevices" }}
  {{- $resource := .profile.resourceName }}
  {{- if and .keepsOwnDevice (or .count (ne .settings.access "auto")) }}
    {{- template "chartgen.report" dict "pod" . "code" "own-device-request" "resource" .own.name }}
  {{- else if .keepsOwnDevice }}
    {{- template "chartgen.report" dict "pod" . "code" "device-held" "resource" .own.name }}
[% if "dra" in parts %]
  {{- else if eq .access "dra" }}
    {{- template "chartgen.addClaims" . }}
[% endif %]
[% if "shares" in parts %]
  {{- else if (.share).hasNoResource }}
[% endif %]
  {{- else if eq .access "devicePlugin" }}
    {{- range $name, $container := .containers }}
      {{- $request := index ((.resources).requests | default dict) $resource }}
      {{- if and $.count (not (kindIs "invalid" $request)) }}
        {{- $_ := set .resources.requests $resource $.count }}
      {{- end }}
      {{- /* A request alone is invalid, so it becomes the limit too. */}}
      {{- $limit := $.count | default (without (list (index ((.resources).limits | default dict) $resource) $request 1) nil | first) }}
      {{- $_ := mergeOverwrite $container (dict "resources" (dict "limits" (dict $resource $limit))) }}
[% if "custom_kinds" in parts %]
      {{- if and $.pool.rule.needsRequests (kindIs "invalid" $request) }}
        {{- $_ := mergeOverwrite $container (dict "resources" (dict "requests" (dict $resource $limit))) }}
      {{- end }}
[% endif %]
      {{- if eq (toString $limit) "0" }}
        {{- template "chartgen.report" dict "pod" $ "code" "zero-devices" "container" $name "resource" $resource }}
      {{- end }}
    {{- end }}
  {{- end }}
[% if "resources" in parts %]
  {{- if .devices }}
    {{- template "chartgen.addResources" . }}
  {{- end }}
[% endif %]
{{- end }}
