{{- /* Asks for the CDI device by a pod annotation. Takes a pod. */}}
{{- define "chartgen.annotateCdi" }}
  {{- if not .cdiDevice }}
  {{- else if not .profile.cdiAnnotation }}
    {{- template "chartgen.report" dict "pod" . "code" "cdi-ignored" }}
[% if "custom_kinds" in parts %]
  {{- else if not .pool.metadataPath }}
    {{- template "chartgen.report" dict "pod" . "code" "field-left-out" "field" "annotations" "advice" "Use access devicePlugin." }}
[% endif %]
  {{- else }}
    {{- range .names }}
      {{- $fields := dict "annotations" (dict (replace "{container}" . $.profile.cdiAnnotation) $.cdiDevice) }}
[% if "custom_kinds" in parts %]
      {{- range splitList "." $.pool.metadataPath | compact | reverse }}
        {{- $fields = dict . $fields }}
      {{- end }}
      {{- template "chartgen.add" dict "pod" $ "to" $.pool.holder "fields" $fields }}
[% else %]
      {{- template "chartgen.add" dict "pod" $ "to" $.pool.template "fields" (dict "metadata" $fields) }}
[% endif %]
    {{- end }}
    {{- template "chartgen.report" dict "pod" . "code" "cdi-annotation" }}
  {{- end }}
{{- end }}
