{{- /* Lays the vendor's profile on a pod. What the workload already has stays as it is. */}}
{{- define "chartgen.grantAccess" }}
[% if has_overrides or "containers" in choice_keys %]
  {{- $_ := set . "containers" dict }}
  {{- range .names }}
    {{- $_ := set $.containers . (get $.pool.containers .) }}
  {{- end }}
[% else %]
  {{- $_ := set . "containers" (pick .pool.containers (first .names)) }}
[% endif %]
[% if "advice" in parts %]
  {{- template "chartgen.advise" . }}
[% endif %]
[% if "queues" in parts %]
  {{- template "chartgen.addQueue" . }}
[% endif %]
  {{- template "chartgen.setRuntimeClass" . }}
  {{- template "chartgen.addPodFields" . }}
  {{- template "chartgen.addMounts" . }}
  {{- template "chartgen.addOpenclIcd" . }}
[% if "shared_memory" in parts %]
  {{- template "chartgen.addSharedMemory" . }}
[% endif %]
[% if "shares" in parts %]
  {{- template "chartgen.addShare" . }}
[% endif %]
[% if "networks" in parts %]
  {{- if .network }}
    {{- template "chartgen.addLayerFields" dict "pod" . "layer" .network }}
  {{- end }}
[% endif %]
  {{- template "chartgen.addDevices" . }}
[% if "dra" in parts %]
  {{- template "chartgen.checkDraSettings" . }}
[% endif %]
[% if "custom_kinds" in parts %]
  {{- template "chartgen.setCountField" . }}
  {{- template "chartgen.checkKnownResources" . }}
[% endif %]
[% if "images" in parts %]
  {{- template "chartgen.setImages" . }}
[% endif %]
[% if "image_rules" in parts %]
  {{- template "chartgen.applyImageRules" . }}
[% endif %]
  {{- template "chartgen.annotateCdi" . }}
{{- end }}
