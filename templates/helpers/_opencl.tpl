{{- /* Mounts the OpenCL ICD file, where no mount already covers its path. Takes a pod. */ -}}
{{- $plan := .plan }}
{{- $job := $plan.job }}
{{- $icd := $plan.profile.openclIcd }}
{{- if and $job.settings.projectOpenclIcd $icd.filename $icd.library }}
  {{- $path := print "/etc/OpenCL/vendors/" $icd.filename }}
  {{- $uncovered := list }}
  {{- range $name := $plan.containerNames }}
    {{- $container := get $.pool.containers $name }}
    {{- $covered := false }}
    {{- range $container.volumeMounts }}
      {{- $folder := print (print "/" .mountPath | clean | trimSuffix "/") "/" }}
      {{- $covered = or $covered (hasPrefix $folder (print $path "/")) }}
    {{- end }}
    {{- if not $covered }}
      {{- $uncovered = append $uncovered $container }}
    {{- end }}
  {{- end }}

  {{- if and $uncovered (not (include (print $job.lib "_lacks.tpl") (dict "plan" $plan "field" "volumes"))) }}
    {{- $configMap := dict "apiVersion" "v1" "kind" "ConfigMap" "data" (dict $icd.filename (print $icd.library "\n")) }}
    {{- $name := include (print $job.lib "_companion.tpl") (dict "pod" . "purpose" "opencl-icd" "object" $configMap) }}
    {{- $mount := dict "name" "opencl-icd" "mountPath" $path "subPath" $icd.filename "readOnly" true }}
    {{- range $uncovered }}
      {{- $_ := set . "volumeMounts" (append (.volumeMounts | default list) $mount) }}
    {{- end }}
    {{- include (print $job.lib "_volume.tpl") (dict "pod" . "volume" (dict "name" "opencl-icd" "configMap" (dict "name" $name))) }}
  {{- end }}
{{- end -}}
