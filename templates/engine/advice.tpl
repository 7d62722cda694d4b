{{- /* Warns about what is valid but risky in the workload as it stands. Takes a pod. */}}
{{- define "chartgen.advise" }}
  {{- $spec := .pool.spec }}
  {{- if and .ownCount (ne .access "devicePlugin") }}
    {{- template "chartgen.report" dict "pod" . "code" "own-device-request" "resource" .profile.resourceName }}
  {{- end }}
[% if "Deployment" in kinds %]
  {{- $strategy := (.object.spec).strategy | default dict }}
  {{- $stopsFirst := or (eq (toString $strategy.type) "Recreate") (has (toString ($strategy.rollingUpdate).maxSurge) (list "0" "0%")) }}
  {{- if and .devices (eq .object.kind "Deployment") (not $stopsFirst) }}
    {{- template "chartgen.report" dict "pod" . "code" "surging-rollout" }}
  {{- end }}
[% endif %]
  {{- if and .devices (not .ownCount) }}
    {{- $domains := list }}
    {{- range .run.profiles }}
      {{- $domains = append $domains (and .resourceName (dir (toString .resourceName))) }}
    {{- end }}
    {{- range $name, $container := .pool.containers }}
      {{- range $resource, $amount := (.resources).limits }}
        {{- if and (has (dir $resource) $domains) $amount (ne (toString $amount) "0") }}
          {{- template "chartgen.report" dict "pod" $ "code" "second-device" "container" $name "resource" $resource }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range $name, $container := .containers }}
    {{- range .env }}
      {{- if has .name $.withheld }}
        {{- template "chartgen.report" dict "pod" $ "code" "own-host-variable" "container" $name "variable" .name }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $isForLinux := or .profile.runtimeClassName .profile.volumes .profile.cdiAnnotation .profile.supplementalGroups }}
  {{- if and $isForLinux (has "windows" (list ($spec.os).name (get ($spec.nodeSelector | default dict) "kubernetes.io/os"))) }}
    {{- template "chartgen.report" dict "pod" . "code" "windows-pod" }}
  {{- end }}
{{- end }}
