{{- /* Adds the profile's resources, such as hugepages, and checks the result by Kubernetes' rules. Takes a pod. */}}
{{- define "chartgen.addResources" }}
  {{- range $name, $container := .containers }}
    {{- /* A resource that the container has on either side stays whole, since halves may not agree. */}}
    {{- $before := toJson (.resources | default dict) | fromJson }}
    {{- range $side, $amounts := $.profile.resources }}
      {{- range $resource, $amount := $amounts }}
        {{- if deepEqual (list nil nil) (list (index ($before.limits | default dict) $resource) (index ($before.requests | default dict) $resource)) }}
          {{- $_ := mergeOverwrite $container (dict "resources" (dict $side (dict $resource $amount))) }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- template "chartgen.checkResources" dict "pod" $ "name" $name "resources" ($container.resources | default dict) }}
  {{- end }}
{{- end }}

{{- /* Refuses hugepages or extended resources that Kubernetes would. Takes: pod; name, the container's; resources. */}}
{{- define "chartgen.checkResources" }}
  {{- $amounts := dict }}
  {{- range $side := list "limits" "requests" }}
    {{- range $resource, $amount := index $.resources $side }}
      {{- if not (kindIs "invalid" $amount) }}
        {{- /* As a plain number, so that 1Gi equals 1024Mi. A variable is "", and other text a fraction. */}}
        {{- $text := toJson $amount | trimAll `" ` }}
        {{- $unit := regexFind "[a-zA-Z]+$" $text }}
        {{- $number := ternary "" 0.5 (and (kindIs "string" $amount) (regexMatch [[ go_string(placeholder_pattern) ]] $text)) }}
        {{- if regexMatch [[ go_string(quantity_pattern) ]] $text }}
          {{- $number = mulf (trimSuffix $unit $text) (get $.pod.run.data.units $unit | default 1) }}
        {{- end }}
        {{- $_ := set $amounts $resource (set (get $amounts $resource | default dict) $side $number) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $hasHugepages := false }}
  {{- range $resource, $amount := $amounts }}
    {{- $isHugepages := hasPrefix "hugepages-" $resource }}
    {{- $hasHugepages = or $hasHugepages $isHugepages }}
    {{- $numbers := without (values $amount | uniq) "" }}
    {{- $isOneWholeNumber := deepEqual $numbers (list (floor (first $numbers))) }}
    {{- if not (or $isHugepages (and (contains "/" $resource) (not (contains "kubernetes.io/" $resource)))) }}
    {{- else if or (not (hasKey $amount "limits")) (and $numbers (not $isOneWholeNumber)) }}
      {{- template "chartgen.report" dict "pod" $.pod "code" "invalid-resources" "container" $.name "resource" $resource }}
    {{- else if has "" (values $amount) }}
      {{- template "chartgen.report" dict "pod" $.pod "code" "amount-placeholder" "container" $.name "resource" $resource }}
    {{- end }}
  {{- end }}
  {{- if and $hasHugepages (not (or $amounts.memory $amounts.cpu)) }}
    {{- template "chartgen.report" dict "pod" .pod "code" "hugepages-need-memory" "container" .name }}
  {{- end }}
{{- end }}
