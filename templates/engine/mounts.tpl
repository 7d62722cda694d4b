{{- /* Adds the profile's mounts where a container's path is free, and their volumes. Takes a pod. */}}
{{- define "chartgen.addMounts" }}
[% if "custom_kinds" in parts %]
  {{- $isLeftOut := false }}
  {{- range concat (.profile.volumes | default list) (.profile.volumeMounts | default list) }}
    {{- if not (has .name $.withheld) }}
      {{- $isLeftOut = include "chartgen.lacks" (dict "pod" $ "field" "volumes") }}
    {{- end }}
  {{- end }}
[% endif %]
[% set is_allowed = "not (or $isLeftOut (has .name $.withheld))" if "custom_kinds" in parts else "not (has .name $.withheld)" %]
  {{- $volumes := dict }}
  {{- range concat ((.object.spec).volumeClaimTemplates | default list) (.pool.spec.volumes | default list) }}
    {{- $_ := set $volumes (.name | default (.metadata).name | toString) . }}
  {{- end }}
  {{- $isNeeded := dict }}
  {{- range .pool.containers }}
    {{- range .volumeMounts }}
      {{- $_ := set $isNeeded (toString .name) (not (hasKey $volumes (toString .name))) }}
    {{- end }}
  {{- end }}
  {{- $added := list }}
  {{- range $name, $container := .containers }}
    {{- range $mount := $.profile.volumeMounts }}
      {{- $isWanted := [[ is_allowed ]] }}
      {{- range $container.volumeMounts }}
        {{- $isWanted = and $isWanted (ne (clean (print "/" .mountPath)) (clean (print "/" $mount.mountPath))) }}
      {{- end }}
      {{- if $isWanted }}
        {{- $_ := set $container "volumeMounts" (append ($container.volumeMounts | default list) $mount) }}
        {{- $_ := set $isNeeded .name true }}
        {{- $added = append $added (dict "container" $name "volume" .name) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range .profile.volumes }}
    {{- if and (get $isNeeded .name) ([[ is_allowed ]]) }}
      {{- template "chartgen.addVolume" dict "pod" $ "volume" . }}
      {{- $_ := set $volumes .name . }}
    {{- end }}
  {{- end }}
  {{- range $added }}
    {{- $isPrivileged := ((get $.containers .container).securityContext).privileged }}
    {{- if not (hasKey $volumes .volume) }}
      {{- template "chartgen.report" dict "pod" $ "code" "missing-volume" "volume" .volume }}
    {{- else if and (hasPrefix "/dev/" (print ((get $volumes .volume).hostPath).path "/")) (not $isPrivileged) }}
      {{- template "chartgen.report" dict "pod" $ "code" "unprivileged-device" "container" .container }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Adds a volume, unless the pod has the very same one. Takes: pod; volume. */}}
{{- define "chartgen.addVolume" }}
  {{- $volumes := .pod.pool.spec.volumes | default list }}
  {{- range $volumes }}
    {{- if and (eq (toString .name) $.volume.name) (not (deepEqual . $.volume)) }}
      {{- template "chartgen.report" dict "pod" $.pod "code" "volume-conflict" "volume" .name }}
    {{- end }}
  {{- end }}
  {{- $_ := set .pod.pool.spec "volumes" (ternary $volumes (append $volumes .volume) (has .volume $volumes)) }}
{{- end }}
