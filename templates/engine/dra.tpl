{{- /* Gives each chosen container a DRA claim of its own, all from one template. Takes a pod. */}}
{{- define "chartgen.addClaims" }}
[% filter unless_lacking("resourceClaims") %]
  {{- $exactly := dict "deviceClassName" .profile.deviceClassName "allocationMode" "ExactCount" "count" .devices }}
  {{- $devices := dict "requests" (list (dict "name" "gpu" "exactly" $exactly)) }}
  {{- $object := dict "apiVersion" "resource.k8s.io/v1" "kind" "ResourceClaimTemplate" "spec" (dict "spec" (dict "devices" $devices)) }}
  {{- /* A template's spec is immutable, so another spec needs another name. */}}
  {{- $purpose := print "gpu-" (printf "%s:%d" .profile.deviceClassName .devices | sha256sum | trunc 8) }}
  {{- $template := include "chartgen.addCompanion" (dict "pod" . "purpose" $purpose "object" $object) }}
  {{- range $index, $name := .names }}
    {{- $claim := ternary "chartgen-gpu" (print "chartgen-gpu-" (add1 $index)) (eq $index 0) }}
    {{- $ofPod := dict "name" $claim "resourceClaimTemplateName" $template }}
    {{- template "chartgen.add" dict "pod" $ "to" $.pool.spec "fields" (dict "resourceClaims" (list $ofPod)) }}
    {{- template "chartgen.add" dict "pod" $ "to" (get $.containers $name) "fields" (dict "resources" (dict "claims" (list (dict "name" $claim)))) }}
  {{- end }}
[% endfilter %]
{{- end }}
