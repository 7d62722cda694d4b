{{- /*
Fills in the dict that the other helpers share as "job". Takes: root, the chart's context.
Sets: settings, the GPU values; and when they are on, lib and report (helpers' paths), key
(the values key, for messages), kinds, classes (those in use) and said (warnings and notes).
*/ -}}
{{- $settings := .root.Values }}
{{- range [[ go_list(key_path) ]] }}
  {{- $settings = get $settings . | default dict }}
{{- end }}
{{- $_ := set . "settings" $settings }}

{{- if $settings.enabled }}
  {{- $lib := print .root.Template.BasePath "/chartgen/" }}
  {{- /* A copy through JSON leaves .Values alone, and makes all numbers one type. */}}
  {{- $json := toJson $settings }}
  {{- $settings = fromJson $json }}
  {{- if contains ":null" $json }}
    {{- include (print $lib "_prune.tpl") (dict "lib" $lib "tree" $settings) }}
  {{- end }}
  {{- range $name, $default := [[ go_dict(defaults) ]] }}
    {{- if not (hasKey $settings $name) }}
      {{- $_ := set $settings $name $default }}
    {{- end }}
  {{- end }}

  {{- /* In a subchart, users reach the values through the subchart's name. */}}
  {{- $parents := .root.Template.BasePath | trimSuffix "/templates" | splitList "/charts/" | rest }}
  {{- $kinds := include (print $lib "_kinds.tpl") . | fromYamlArray }}
  {{- $_ := set . "settings" $settings }}
  {{- $_ := set . "lib" $lib }}
  {{- $_ := set . "report" (print $lib "_report.tpl") }}
  {{- $_ := set . "key" (append $parents [[ go_string(key) ]] | join ".") }}
  {{- $_ := set . "kinds" (concat ($settings.workloadKinds | default list) $kinds) }}
  {{- $_ := set . "classes" list }}
  {{- $_ := set . "said" dict }}
{{- end -}}
