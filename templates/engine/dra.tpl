{{- /* Gives each chosen container a DRA claim of its own, or with shareClaim the same one. Takes a pod. */}}
{{- define "chartgen.addClaims" }}
[% filter unless_lacking("resourceClaims") %]
  {{- $exactly := dict "deviceClassName" .profile.deviceClassName "allocationMode" "All" }}
  {{- if ne .devices "all" }}
    {{- $_ := mergeOverwrite $exactly (dict "allocationMode" "ExactCount" "count" (atoi .devices)) }}
  {{- end }}
  {{- if .settings.adminAccess }}
    {{- $_ := set $exactly "adminAccess" true }}
    {{- template "chartgen.report" dict "pod" . "code" "admin-access" }}
[% if "DaemonSet" in kinds %]
  {{- else if .owner.isDaemonSet }}
    {{- template "chartgen.report" dict "pod" . "code" "daemonset-consumes-device" }}
[% endif %]
  {{- end }}
[% if "device_models" in parts %]
  {{- with .selector }}
    {{- $_ := set $exactly "selectors" (list (dict "cel" (dict "expression" .))) }}
  {{- end }}
[% endif %]
  {{- $devices := dict "requests" (list (dict "name" "gpu" "exactly" $exactly)) }}
  {{- $parts := list .profile.deviceClassName .devices (and .settings.adminAccess "admin") .selector }}
[% if "shares" in parts %]
  {{- with (.share).claim }}
    {{- with .selector }}
      {{- $_ := set $exactly "selectors" (append ($exactly.selectors | default list) (dict "cel" (dict "expression" .))) }}
    {{- end }}
    {{- $_ := merge $exactly (pick . "capacity") }}
    {{- with .opaque }}
      {{- $_ := set $devices "config" (list (dict "requests" (list "gpu") "opaque" .)) }}
    {{- end }}
    {{- $parts = concat $parts (list $.share.name ($.settings.deviceShare | default "any")) }}
  {{- end }}
[% endif %]
[% if "networks" in parts %]
  {{- with (.network).claimed }}
    {{- $adapters := dict "deviceClassName" $.network.adapterClass "allocationMode" "ExactCount" "count" . }}
    {{- $_ := set $devices "requests" (append $devices.requests (dict "name" "network" "exactly" $adapters)) }}
    {{- $parts = concat $parts (list $.network.adapterClass .) }}
  {{- end }}
[% endif %]
  {{- $object := dict "apiVersion" "resource.k8s.io/v1" "kind" "ResourceClaimTemplate" "spec" (dict "spec" (dict "devices" $devices)) }}
  {{- /* A template's spec is immutable, so another spec needs another name. */}}
  {{- $fingerprint := compact $parts | join ":" | sha256sum }}
  {{- $template := include "chartgen.addCompanion" (dict "pod" . "purpose" (print "gpu-" (trunc 8 $fingerprint)) "object" $object) }}
  {{- range $index, $name := .names }}
    {{- $claim := and $index (not $.settings.shareClaim) (print "chartgen-gpu-" (add1 $index)) | default "chartgen-gpu" }}
    {{- $ofPod := dict "name" $claim "resourceClaimTemplateName" $template }}
    {{- template "chartgen.add" dict "pod" $ "to" $.pool.spec "fields" (dict "resourceClaims" (list $ofPod)) }}
    {{- template "chartgen.add" dict "pod" $ "to" (get $.containers $name) "fields" (dict "resources" (dict "claims" (list (dict "name" $claim)))) }}
  {{- end }}
[% endfilter %]
{{- end }}

{{- /* Warns about each setting that has no effect because the pod gets no claim from chartgen. */}}
{{- define "chartgen.checkDraSettings" }}
  {{- range $key, $isSet := pick .settings "adminAccess" "shareClaim" }}
    {{- if and $isSet (or (ne $.access "dra") $.own) }}
      {{- template "chartgen.report" dict "pod" $ "code" "needs-dra" "setting" $key }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets pool.claims: the DeviceClasses of each of the pod's own claims that the sources describe. Takes: run; pool. */}}
{{- define "chartgen.findClaims" }}
  {{- $_ := set .pool "claims" dict }}
  {{- range $claim := .pool.spec.resourceClaims }}
    {{- $template := get $.run.claimObjects (print "ResourceClaimTemplate/" .resourceClaimTemplateName) | default dict }}
    {{- $source := $template.spec | default (get $.run.claimObjects (print "ResourceClaim/" .resourceClaimName)) | default dict }}
    {{- $classes := list }}
    {{- range (($source.spec).devices).requests }}
      {{- range concat (list . (.exactly | default dict)) (.firstAvailable | default list) }}
        {{- $classes = append $classes .deviceClassName }}
      {{- end }}
      {{- $_ := set $.pool.claims (toString $claim.name) (compact $classes) }}
    {{- end }}
  {{- end }}
{{- end }}
