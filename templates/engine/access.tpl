{{- /* Lays the vendor's profile on a pod. What the workload already has stays as it is. */}}
{{- define "chartgen.grantAccess" }}
  {{- $_ := set . "containers" dict }}
  {{- range .names }}
    {{- $_ := set $.containers . (get $.pool.containers .) }}
  {{- end }}
[% if "advice" in parts %]
  {{- template "chartgen.advise" . }}
[% endif %]
  {{- template "chartgen.setRuntimeClass" . }}
  {{- template "chartgen.addPodFields" . }}
  {{- template "chartgen.addMounts" . }}
  {{- template "chartgen.addOpenclIcd" . }}
  {{- template "chartgen.addDevices" . }}
[% if "images" in parts %]
  {{- template "chartgen.setImages" . }}
[% endif %]
  {{- template "chartgen.annotateCdi" . }}
{{- end }}
