{{- /* Adds the profile's mounts, and those of its volumes that something mounts and needs. Takes a pod. */}}
{{- define "chartgen.addMounts" }}
  {{- $volumes := dict }}
  {{- range concat ((.object.spec).volumeClaimTemplates | default list) (.pool.spec.volumes | default list) }}
    {{- $_ := set $volumes (.name | default (.metadata).name | toString) . }}
  {{- end }}
  {{- $gainedBy := dict }}
  {{- range .profile.volumeMounts }}
    {{- if not (has .name $.withheld) }}
      {{- $_ := set $gainedBy .name (print (get $gainedBy .name) (include "chartgen.mount" (dict "pod" $ "mount" .))) }}
    {{- end }}
  {{- end }}
  {{- range $volume := .profile.volumes }}
    {{- $isNeeded := get $gainedBy .name }}
    {{- range $.pool.containers }}
      {{- range .volumeMounts }}
        {{- $isNeeded = or $isNeeded (and (deepEqual .name $volume.name) (not (hasKey $volumes $volume.name))) }}
      {{- end }}
    {{- end }}
    {{- if and $isNeeded (not (has .name $.withheld)) }}
      {{- template "chartgen.addVolume" dict "pod" $ "volume" . }}
      {{- $_ := set $volumes .name . }}
    {{- end }}
  {{- end }}
  {{- range $volume, $containers := $gainedBy }}
    {{- range splitList "\n" $containers | compact }}
      {{- if not (hasKey $volumes $volume) }}
        {{- template "chartgen.report" dict "pod" $ "code" "missing-volume" "volume" $volume }}
      {{- else if and (hasPrefix "/dev/" (print ((get $volumes $volume).hostPath).path "/")) (not ((get $.containers .).securityContext).privileged) }}
        {{- template "chartgen.report" dict "pod" $ "code" "unprivileged-device" "container" . }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Adds a mount to each chosen container whose path is free, and prints their names. With orAbove, a mount
of a folder above the path takes it too. Takes: pod; mount; orAbove. */}}
{{- define "chartgen.mount" }}
  {{- $path := print (clean (print "/" .mount.mountPath) | trimSuffix "/") "/" }}
  {{- range $name, $container := .pod.containers }}
    {{- $isFree := true }}
    {{- range .volumeMounts }}
      {{- $own := print (clean (print "/" .mountPath) | trimSuffix "/") "/" }}
      {{- $isFree = and $isFree (ne $own $path) (not (and $.orAbove (hasPrefix $own $path))) }}
    {{- end }}
    {{- if $isFree }}
[% filter unless_lacking("volumes", "$.pod") %]
      {{- $_ := set . "volumeMounts" (append (.volumeMounts | default list) $.mount) }}
      {{- println $name }}
[% endfilter %]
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
