{{- /* Sets held: each resource, claim or annotation by which a pool holds a profile's device already. Takes: pool; profile. */}}
{{- define "chartgen.findHeld" }}
  {{- $names := concat (list .profile.resourceName .profile.deviceClassName) (.profile.deviceNames | default list) | compact }}
  {{- $pattern := printf "^(%s)$" (join "|" $names | replace "." `\.` | replace "*" ".*") }}
  {{- range $container := append .pool.names "" }}
    {{- $resources := (get $.pool.containers $container | default dict).resources | default dict }}
    {{- range ternary (list $.pool.annotations) (list $resources.limits $resources.requests) (empty $container) }}
      {{- range $name, $amount := . }}
        {{- if and (regexMatch $pattern $name) $amount (ne (toString $amount) "0") }}
          {{- $_ := set $ "held" (append ($.held | default list) (dict "container" $container "name" $name "amount" (toJson $amount | trimAll `"`))) }}
        {{- end }}
      {{- end }}
    {{- end }}
[% if "dra" in parts %]
    {{- range $resources.claims }}
      {{- range get $.pool.claims (toString .name) | default list }}
        {{- if regexMatch $pattern . }}
          {{- $_ := set $ "held" (append ($.held | default list) (dict "container" $container "name" . "amount" "")) }}
        {{- end }}
      {{- end }}
    {{- end }}
[% endif %]
[% if "pod_views" in parts and "dra" in parts %]
    {{- range $field, $class := ($.pool.rule.view).claims }}
      {{- if and $container (get $.pool.spec $field) (regexMatch $pattern $class) }}
        {{- $_ := set $ "held" (append ($.held | default list) (dict "container" $container "name" $class "amount" "")) }}
      {{- end }}
    {{- end }}
[% endif %]
  {{- end }}
{{- end }}
