{{- /* Mounts the OpenCL ICD file from a ConfigMap, where no mount covers its path yet. Takes a pod. */}}
{{- define "chartgen.addOpenclIcd" }}
  {{- $icd := .profile.openclIcd | default dict }}
  {{- $mount := dict "name" "opencl-icd" "mountPath" (print "/etc/OpenCL/vendors/" $icd.filename) "subPath" $icd.filename "readOnly" true }}
  {{- if not (and .settings.projectOpenclIcd $icd.filename $icd.library) }}
  {{- else if include "chartgen.mount" (dict "pod" . "mount" $mount "orAbove" true) }}
    {{- $configMap := dict "apiVersion" "v1" "kind" "ConfigMap" "data" (dict $icd.filename (print $icd.library "\n")) }}
    {{- $name := include "chartgen.addCompanion" (dict "pod" . "purpose" "opencl-icd" "object" $configMap) }}
    {{- template "chartgen.addVolume" dict "pod" . "volume" (dict "name" "opencl-icd" "configMap" (dict "name" $name)) }}
  {{- end }}
{{- end }}
