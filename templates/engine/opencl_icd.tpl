{{- /* Mounts the OpenCL ICD file from a ConfigMap, where no mount covers its path yet. Takes a pod. */}}
{{- define "chartgen.addOpenclIcd" }}
  {{- $icd := .profile.openclIcd | default dict }}
  {{- $path := print "/etc/OpenCL/vendors/" $icd.filename }}
  {{- $uncovered := list }}
  {{- range .containers }}
    {{- $isWanted := and $.run.settings.projectOpenclIcd $icd.filename $icd.library }}
    {{- range .volumeMounts }}
      {{- $folder := print (print "/" .mountPath | clean | trimSuffix "/") "/" }}
      {{- $isWanted = and $isWanted (not (hasPrefix $folder (print $path "/"))) }}
    {{- end }}
    {{- if $isWanted }}
      {{- $uncovered = append $uncovered . }}
    {{- end }}
  {{- end }}
[% if "custom_kinds" in parts %]
  {{- if not $uncovered }}
  {{- else if not (include "chartgen.lacks" (dict "pod" . "field" "volumes")) }}
[% else %]
  {{- if $uncovered }}
[% endif %]
    {{- $configMap := dict "apiVersion" "v1" "kind" "ConfigMap" "data" (dict $icd.filename (print $icd.library "\n")) }}
    {{- $name := include "chartgen.addCompanion" (dict "pod" . "purpose" "opencl-icd" "object" $configMap) }}
    {{- $mount := dict "name" "opencl-icd" "mountPath" $path "subPath" $icd.filename "readOnly" true }}
    {{- range $uncovered }}
      {{- $_ := set . "volumeMounts" (append (.volumeMounts | default list) $mount) }}
    {{- end }}
    {{- template "chartgen.addVolume" dict "pod" . "volume" (dict "name" "opencl-icd" "configMap" (dict "name" $name)) }}
  {{- end }}
{{- end }}
