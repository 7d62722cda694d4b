{{- /* Takes clusterPlatform and profile keys from global.gpu, where the chart's own values are as they were generated.
Takes the run. */}}
{{- define "chartgen.applyGlobals" }}
  {{- $global := (.root.Values.global).gpu | default dict }}
  {{- $global = ternary $global dict (kindIs "map" $global) | toJson | fromJson }}
  {{- if and $global.clusterPlatform (has (.values.clusterPlatform | default "") (list "" "auto")) }}
    {{- $_ := set .values "clusterPlatform" $global.clusterPlatform }}
  {{- end }}
  {{- range $vendor, $shared := pick $global [[ go_words(vendors) ]] }}
    {{- $own := get $.values $vendor | default dict }}
    {{- range $key, $value := $shared }}
      {{- if deepEqual (pick $own $key) (pick (get $.data.generated $vendor) $key) }}
        {{- $own = mergeOverwrite $own (dict $key $value) }}
      {{- else if and (kindIs "map" $value) (kindIs "map" (get $own $key)) }}
        {{- $_ := set $own $key (mergeOverwrite $value (get $own $key)) }}
      {{- end }}
    {{- end }}
    {{- $_ := set $.values $vendor $own }}
  {{- end }}
{{- end }}
