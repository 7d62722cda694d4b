{{- /* Fills in run.profiles: the defaults, then what the platform changes, then the user's values. Takes the run. */}}
{{- define "chartgen.buildProfiles" }}
  {{- $_ := set . "platform" (.settings.clusterPlatform | default "") }}
  {{- range $sign := .data.platformSigns }}
    {{- range .apiVersions }}
      {{- if and (eq $.platform "auto") ($.root.Capabilities.APIVersions.Has .) }}
        {{- $_ := set $ "platform" $sign.name }}
        {{- template "chartgen.report" dict "run" $ "code" "platform-recognised" "platform" $sign.name "advice" (printf "If it is not, set %s.clusterPlatform." $.key) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range $vendor, $own := pick .values [[ go_words(vendors) ]] }}
    {{- if kindIs "map" $own }}
      {{- /* A chart can tell that the user set a key only if it differs from the generated value. */}}
      {{- $setByUser := list }}
      {{- range keys $own (get $.data.generated $vendor) }}
        {{- $setByUser = ternary $setByUser (append $setByUser .) (deepEqual (pick $own .) (pick (get $.data.generated $vendor) .)) }}
      {{- end }}
      {{- $profile := set (mergeOverwrite (get $.data.profiles $vendor) $own) "setByUser" $setByUser }}
      {{- template "chartgen.removeNulls" $profile }}
      {{- range $key, $value := get ($profile.platforms | default dict) $.platform | default dict }}
        {{- if or (has $key $setByUser) (and (eq $key "runtimeClassName") $.settings.createRuntimeClass) }}
        {{- else if kindIs "slice" $value }}
          {{- $_ := set $profile $key (concat (get $profile $key | default list) $value) }}
        {{- else }}
          {{- $_ := set $profile $key $value }}
        {{- end }}
      {{- end }}
[% if "extraEntries" in features %]
      {{- range $extra, $entries := pick $profile [[ go_words(extra_keys) ]] }}
        {{- $key := trimPrefix "extra" $extra | untitle }}
        {{- $_ := set $profile $key (concat $entries (get $profile $key | default list)) }}
      {{- end }}
[% endif %]
      {{- $_ := set $.profiles $vendor $profile }}
    {{- end }}
  {{- end }}
{{- end }}
