{{- /* Mounts the file that lets OpenCL find the vendor's driver, from a ConfigMap, unless a mount covers it. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.addOpenclIcd" }}
  {{- $file := .row.openclIcd.filename }}
  {{- $mount := dict "name" "opencl-icd" "mountPath" (print "/etc/OpenCL/vendors/" $file) "subPath" $file "readOnly" true }}
  {{- template "<CHARTNAME>.chartgen.mount" list . $mount (list $mount.mountPath "/etc/OpenCL/vendors" "/etc/OpenCL" "/etc" "/") }}
  {{- if hasKey .mounted $mount.name }}
    {{- $configMap := dict "apiVersion" "v1" "kind" "ConfigMap" "data" (dict $file (print .row.openclIcd.library "\n")) }}
    {{- template "<CHARTNAME>.chartgen.addObject" list . $mount.name $configMap }}
    {{- $_ := set .row "volumes" (append .row.volumes (dict "name" $mount.name "configMap" (pick $configMap.metadata "name"))) }}
  {{- end }}
{{- end }}
