{{- /* Gives the chosen containers DRA claims. Their template cannot change, so its name has a hash of its content. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.addClaims" }}
  {{- $more := .row.claim | default dict }}
  {{- $amount := ternary (dict "allocationMode" "All") (dict "allocationMode" "ExactCount" "count" (int .devices)) (eq .devices "all") }}
  {{- $request := dict "name" "gpu" "exactly" (merge $amount (pick .row "deviceClassName") ($more.request | default dict)) }}
  {{- $devices := merge (dict "requests" (prepend ($more.otherRequests | default list) $request)) (pick $more "config") }}
  {{- $template := dict "apiVersion" "resource.k8s.io/v1" "kind" "ResourceClaimTemplate" "spec" (dict "spec" (dict "devices" $devices)) }}
  {{- $hash := concat (list .row.deviceClassName .devices) ($more.nameParts | default list) | join ":" | sha256sum | trunc 8 }}
  {{- template "<CHARTNAME>.chartgen.addObject" list . (print "gpu-" $hash) $template }}
  {{- range $index, $container := .containers }}
    {{- $name := ternary "chartgen-gpu" (print "chartgen-gpu-" (add1 $index)) (or (eq $index 0) (not (empty $.settings.shareClaim))) }}
    {{- $claim := dict "name" $name "resourceClaimTemplateName" $template.metadata.name }}
    {{- template "<CHARTNAME>.chartgen.add" list $.pool.spec (dict "resourceClaims" (list $claim)) }}
    {{- template "<CHARTNAME>.chartgen.add" list $container (dict "resources" (dict "claims" (list (pick $claim "name")))) }}
  {{- end }}
{{- end }}

{{- /* Prints, as JSON, the DeviceClasses that a container claims, as far as its template shows them. Takes a pod, with the claims. */}}
{{- define "<CHARTNAME>.chartgen.claimedClasses" }}
  {{- $classes := dict }}
  {{- range $used := .claims }}
    {{- range $.pool.spec.resourceClaims }}
      {{- $source := get $.source.claimObjects (.resourceClaimTemplateName | default .resourceClaimName | toString) | default dict }}
      {{- range and (deepEqual .name $used.name) ((($source.spec).spec | default $source.spec | default dict).devices).requests | default list }}
        {{- range concat (list . .exactly) (.firstAvailable | default list) | compact }}
          {{- $_ := set $classes (.deviceClassName | default "") "claimed" }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range $field, $class := ((.pool.rule).view).claims }}
    {{- $_ := set $classes (and (get $.pool.spec $field) $class | default "") "claimed" }}
  {{- end }}
  {{- omit $classes "" | toJson }}
{{- end }}
