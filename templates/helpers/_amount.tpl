{{- /* Prints a container's own limit, else request, of a resource. Takes: container; resource. */ -}}
{{- $resources := (.container | default dict).resources }}
{{- $amount := index ($resources.limits | default dict) (.resource | default "") }}
{{- if kindIs "invalid" $amount }}
  {{- $amount = index ($resources.requests | default dict) (.resource | default "") }}
{{- end }}
{{- if not (kindIs "invalid" $amount) }}
  {{- toJson $amount | trimAll `"` }}
{{- end -}}
