{{- /* Gives the chosen containers a /dev/shm in memory. The runtime's own holds only 64 MiB. Takes a pod. */}}
{{- define "chartgen.addSharedMemory" }}
  {{- $size := get .settings "sharedMemory" | toString }}
  {{- $lacking := list }}
  {{- range .containers }}
    {{- $isFree := true }}
    {{- range .volumeMounts }}
      {{- $isFree = and $isFree (ne (clean (print "/" .mountPath)) "/dev/shm") }}
    {{- end }}
    {{- $lacking = ternary (append $lacking .) $lacking $isFree }}
  {{- end }}
  {{- if not $size }}
    {{- if and $lacking (gt (atoi (.devices | default "")) 1) (not .pool.spec.hostIPC) }}
      {{- template "chartgen.report" dict "pod" . "code" "no-shared-memory" }}
    {{- end }}
  {{- else if not (regexMatch `^[0-9]+(\.[0-9]+)?([KMGT]i|[kMGT])$` $size) }}
    {{- template "chartgen.report" dict "pod" . "code" "invalid-size" "setting" "sharedMemory" "example" "512Mi or 8Gi" }}
  {{- else }}
    {{- if lt (len $lacking) (len .containers) }}
      {{- template "chartgen.report" dict "pod" . "code" "own-setting-kept" "field" "a mount at /dev/shm" "wanted" $size }}
    {{- end }}
    {{- range $lacking }}
[% filter unless_lacking("volumes") %]
      {{- $_ := set . "volumeMounts" (append (.volumeMounts | default list) (dict "name" "chartgen-shm" "mountPath" "/dev/shm")) }}
      {{- template "chartgen.addVolume" dict "pod" $ "volume" (dict "name" "chartgen-shm" "emptyDir" (dict "medium" "Memory" "sizeLimit" $size)) }}
[% endfilter %]
    {{- end }}
  {{- end }}
{{- end }}
