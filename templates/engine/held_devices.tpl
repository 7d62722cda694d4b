{{- /* Sets pool.held: each resource[% if "dra" in parts %], claim[% endif %] or pod annotation by which the pod already holds a device. Takes: run; pool. */}}
{{- define "chartgen.findHeld" }}
  {{- $requests := list }}
[% if "dra" in parts %]
  {{- template "chartgen.findClaims" . }}
[% endif %]
  {{- range $name := .pool.names }}
    {{- $resources := (get $.pool.containers $name).resources | default dict }}
    {{- range keys ($resources.limits | default dict) ($resources.requests | default dict) | uniq | sortAlpha }}
      {{- $amount := include "chartgen.amount" (dict "resources" $resources "resource" .) }}
      {{- $requests = append $requests (dict "container" $name "name" . "amount" ($amount | default "0")) }}
    {{- end }}
[% if "dra" in parts %]
    {{- range $resources.claims }}
      {{- range get $.pool.claims (toString .name) | default list }}
        {{- $requests = append $requests (dict "container" $name "name" . "amount" "") }}
      {{- end }}
    {{- end }}
[% endif %]
  {{- end }}
  {{- range $key, $value := .pool.annotations }}
    {{- $requests = append $requests (dict "container" "" "name" $key "amount" ($value | default "0" | toString)) }}
  {{- end }}
  {{- $_ := set .pool "held" list }}
  {{- range $request := $requests }}
    {{- range $vendor, $profile := $.run.profiles }}
      {{- $names := concat (list .resourceName[% if "dra" in parts %] .deviceClassName[% endif %]) (.deviceNames | default list) | compact }}
      {{- if and (ne $request.amount "0") (regexMatch (printf "^(%s)$" (join "|" $names | replace "." `\.` | replace "*" ".*")) $request.name) }}
        {{- $_ := set $.pool "held" (append $.pool.held (set (omit $request) "vendor" $vendor)) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Prints a container's own limit, or else its request, of a resource. Takes: resources; resource. */}}
{{- define "chartgen.amount" }}
  {{- $limit := index (.resources.limits | default dict) .resource | toJson }}
  {{- $request := index (.resources.requests | default dict) .resource | toJson }}
  {{- without (list $limit $request) "null" | first | default "" | trimAll `"` }}
{{- end }}
