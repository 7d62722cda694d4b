{{- /* Gives the chosen containers a /dev/shm in memory. The runtime's own holds only 64 MiB. Takes a pod. */}}
{{- define "chartgen.addSharedMemory" }}
  {{- $size := get .settings "sharedMemory" | toString }}
  {{- $owners := 0 }}
  {{- range .containers }}
    {{- $owners = add $owners (ternary 1 0 (regexMatch `"mountPath":"/dev/shm/?"` (toJson .volumeMounts))) }}
  {{- end }}
  {{- if not $size }}
    {{- $hasSeveral := gt (atoi (.devices | default "")) 1 }}
    {{- $canHelp := not .pool.spec.hostIPC }}
[% if "custom_kinds" in parts %]
    {{- $canHelp = and $canHelp (not .pool.rule.hasSharedMemory) (not (.pool.rule.lacks).volumes) }}
[% endif %]
    {{- if and (lt $owners (len .containers)) $hasSeveral $canHelp }}
      {{- template "chartgen.report" dict "pod" . "code" "no-shared-memory" }}
    {{- end }}
  {{- else if not (regexMatch `^[0-9]+(\.[0-9]+)?([KMGT]i|[kMGT])$` $size) }}
    {{- template "chartgen.report" dict "pod" . "code" "invalid-size" "setting" "sharedMemory" "example" "512Mi or 8Gi" }}
  {{- else if include "chartgen.mount" (dict "pod" . "mount" (dict "name" "chartgen-shm" "mountPath" "/dev/shm")) }}
    {{- template "chartgen.addVolume" dict "pod" . "volume" (dict "name" "chartgen-shm" "emptyDir" (dict "medium" "Memory" "sizeLimit" $size)) }}
  {{- end }}
  {{- if and $size $owners }}
    {{- template "chartgen.report" dict "pod" . "code" "own-setting-kept" "field" "a mount at /dev/shm" "wanted" $size }}
  {{- end }}
{{- end }}
