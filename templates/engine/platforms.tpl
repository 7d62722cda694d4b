[% macro is_set_by_user(key) -%]
(not (deepEqual (pick $own [[ key ]]) (pick (get $.data.generated $vendor) [[ key ]])))
[%- endmacro %]
{{- /* Fills in run.profiles: the defaults, then what the platform changes, then the user's values. Takes the run. */}}
{{- define "chartgen.buildProfiles" }}
  {{- $_ := set . "platform" (.settings.clusterPlatform | default "") }}
  {{- range .data.platformSigns }}
    {{- if and (eq $.platform "auto") ($.root.Capabilities.APIVersions.Has .api) }}
      {{- $_ := set $ "platform" .name }}
      {{- template "chartgen.report" dict "run" $ "code" "platform-recognised" "platform" .name "advice" (printf "If it is not, set %s.clusterPlatform." $.key) }}
    {{- end }}
  {{- end }}
[% if "device_models" in parts %]
  {{- $asksForModels := regexMatch `"device(Models|Memory)"` (toJson .settings) }}
  {{- $catalogues := ternary .catalogues "{}" $asksForModels | fromYaml }}
[% endif %]
  {{- range $vendor, $own := pick .values [[ go_words(vendors) ]] }}
    {{- if kindIs "map" $own }}
      {{- $profile := get $.data.profiles $vendor }}
[% if "device_models" in parts %]
      {{- $profile = mergeOverwrite $profile (get $catalogues $vendor | default dict) }}
[% endif %]
      {{- $profile = mergeOverwrite $profile $own }}
[% if "advice" in parts %]
      {{- $_ := set $profile "hasUsersLabels" [[ is_set_by_user('"nodeLabels"') ]] }}
[% endif %]
      {{- template "chartgen.removeNulls" $profile }}
      {{- range $key, $value := get ($profile.platforms | default dict) $.platform | default dict }}
        {{- /* The user's own key wins. A chart can tell it only by a difference from the generated value. */}}
        {{- if or [[ is_set_by_user("$key") ]] (and (eq $key "runtimeClassName") $.settings.createRuntimeClass) }}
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
