{{- /* Warns about what is valid but risky in the workload as it stands. Takes a pod. */}}
{{- define "chartgen.advise" }}
  {{- $spec := .pool.spec }}
[% if "Deployment" in kinds %]
  {{- $strategy := (.object.spec).strategy | default dict }}
  {{- $stopsFirst := or (eq (toString $strategy.type) "Recreate") (has (toString ($strategy.rollingUpdate).maxSurge) (list "0" "0%")) }}
  {{- if and (ne (.devices | default "all") "all") (eq .object.kind "Deployment") (not $stopsFirst) }}
    {{- template "chartgen.report" dict "pod" . "code" "surging-rollout" }}
  {{- end }}
[% endif %]
  {{- if and .devices (not .own) }}
    {{- range .run.profiles }}
      {{- $search := dict "pool" $.pool "profile" . }}
      {{- template "chartgen.findHeld" $search }}
      {{- range $search.held }}
        {{- template "chartgen.report" dict "pod" $ "code" "second-device" "resource" .name }}
      {{- end }}
    {{- end }}
    {{- range $spec.resourceClaims }}
      {{- if not (hasKey ($.pool.claims | default dict) (toString .name)) }}
        {{- template "chartgen.report" dict "pod" $ "code" "unknown-claim" "claim" .name }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range $name, $container := .containers }}
    {{- range .env }}
      {{- if has .name $.withheld }}
        {{- template "chartgen.report" dict "pod" $ "code" "own-host-variable" "container" $name "variable" .name }}
      {{- else if and (has .name $.profile.hostAccessOnly) (not (has . $.profile.env)) }}
        {{- template "chartgen.report" dict "pod" $ "code" "devices-hidden" "container" $name "variable" .name }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $mounted := .withheld }}
  {{- range append (values .pool.containers) .profile }}
    {{- range .volumeMounts }}
      {{- $mounted = append $mounted .name }}
    {{- end }}
  {{- end }}
  {{- range .profile.volumes }}
    {{- if not (has .name $mounted) }}
      {{- template "chartgen.report" dict "pod" $ "code" "volume-unused" "volume" .name }}
    {{- end }}
  {{- end }}
  {{- range .profile.volumeMounts }}
    {{- if and (eq .mountPath "/etc/OpenCL/vendors") (not (has .name $.withheld)) }}
      {{- template "chartgen.report" dict "pod" $ "code" "image-icds-hidden" }}
    {{- end }}
  {{- end }}
  {{- $isForLinux := or .profile.runtimeClassName .profile.volumes .profile.cdiAnnotation .profile.supplementalGroups }}
  {{- if and $isForLinux (has "windows" (list ($spec.os).name (get ($spec.nodeSelector | default dict) "kubernetes.io/os"))) }}
    {{- template "chartgen.report" dict "pod" . "code" "windows-pod" }}
  {{- end }}
{{- end }}

{{- /* Warns about what goes wrong when a changed pod is not kept on the vendor's nodes. */}}
{{- define "chartgen.adviseOnAnyNode" }}
  {{- if and .profile.hasUsersLabels .profile.nodeLabels }}
    {{- template "chartgen.report" dict "pod" . "code" "node-labels-unused" }}
  {{- end }}
[% if "DaemonSet" in kinds %]
  {{- range .profile.volumes }}
    {{- $mustExist := has (.hostPath).type (list "Directory" "File" "Socket" "CharDevice" "BlockDevice") }}
    {{- if and $.owner.isDaemonSet $mustExist (has . $.pool.spec.volumes) }}
      {{- template "chartgen.report" dict "pod" $ "code" "host-path-on-every-node" "path" .hostPath.path }}
    {{- end }}
  {{- end }}
[% endif %]
{{- end }}
