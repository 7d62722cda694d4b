{{- /* Gives each chosen container a DRA claim of its own, all from one template. Takes a pod. */ -}}
{{- $plan := .plan }}
{{- $class := $plan.profile.deviceClassName }}
{{- $count := $plan.count | default 1 }}
{{- $exactly := dict "deviceClassName" $class "allocationMode" "ExactCount" "count" $count }}
{{- $devices := dict "requests" (list (dict "name" "gpu" "exactly" $exactly)) }}
{{- $object := dict "apiVersion" "resource.k8s.io/v1" "kind" "ResourceClaimTemplate" "spec" (dict "spec" (dict "devices" $devices)) }}
{{- /* A template's spec is immutable, so another spec needs another name. */}}
{{- $purpose := print "gpu-" (printf "%s:%d" $class $count | sha256sum | trunc 8) }}
{{- $template := include (print $plan.job.lib "_companion.tpl") (dict "pod" . "purpose" $purpose "object" $object) }}

{{- $unite := print $plan.job.lib "_unite.tpl" }}
{{- range $index, $name := $plan.containerNames }}
  {{- $claim := ternary "chartgen-gpu" (print "chartgen-gpu-" (add1 $index)) (eq $index 0) }}
  {{- $container := get $.pool.containers $name }}
  {{- $_ := set $container "resources" ($container.resources | default dict) }}
  {{- include $unite (dict "in" $.pool.spec "key" "resourceClaims" "items" (list (dict "name" $claim "resourceClaimTemplateName" $template))) }}
  {{- include $unite (dict "in" $container.resources "key" "claims" "items" (list (dict "name" $claim))) }}
{{- end -}}
