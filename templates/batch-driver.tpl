[# Goes into the scratch copy of a chart, to render many cases in one run of Helm. #]
{{- $cases := .Values.chartgenBatch }}
{{- $_ := unset .Values "chartgenBatch" }}
{{- $texts := dict }}
{{- $results := list }}
{{- range $case := $cases }}
  {{- $values := deepCopy $.Values }}
  {{- $_ := mergeOverwrite $values $case.values }}
  {{- $result := dict }}
  {{- $release := set (omit $.Release) "Name" $case.release }}
  {{- $_ := set $release "IsUpgrade" $case.is_upgrade }}
  {{- $_ := set $release "IsInstall" (not $case.is_upgrade) }}
  {{- $root := set (omit $) "Values" $values }}
  {{- $_ := set $root "Release" $release }}
  {{- $_ := set $root "chartgenResult" $result }}
  {{- $printed := list }}
  {{- range $file := $case.files }}
    {{- if not $result.error }}
      {{- $_ := set $root "Template" (dict "Name" (print $.Template.BasePath "/" $file) "BasePath" $.Template.BasePath) }}
      {{- $text := include $root.Template.Name $root }}
      {{- if not (hasKey $texts $text) }}
        {{- $_ := set $texts $text (len $texts) }}
      {{- end }}
      {{- $printed = append $printed (get $texts $text) }}
    {{- end }}
  {{- end }}
  {{- $results = append $results (set $result "printed" $printed) }}
{{- end }}
{{- $_ := set . "chartgenResult" dict }}
# chartgen batch {{ dict "texts" $texts "results" $results | toJson | b64enc }}
