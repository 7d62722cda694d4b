[% macro is_set_by_user(key) -%]
(not (deepEqual (pick $own [[ key ]]) (pick (get $.data.generated $vendor) [[ key ]])))
[%- endmacro %]
{{- /* Fills in run.profiles: the defaults, then what the platform changes, then the user's values. Takes the run. */}}
{{- define "chartgen.buildProfiles" }}
  {{- $platform := .settings.clusterPlatform | default "" }}
  {{- range .data.platformSigns }}
    {{- if and (eq $platform "auto") ($.root.Capabilities.APIVersions.Has .api) }}
      {{- $platform = .name }}
      {{- template "chartgen.report" dict "run" $ "code" "platform-recognised" "platform" .name "advice" (printf "If it is not, set %s.clusterPlatform." $.key) }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "platform" $platform }}
[% if has_team_platforms %]
  {{- /* What is known of a cloud holds for a team's platform that extends it. */}}
  {{- $_ := set . "platform" (get .data.platformBases $platform | default $platform) }}
[% endif %]
[% if "device_models" in parts %]
  {{- $asksForModels := regexMatch `"(device(Models|Memory|Share)|sharingMethod|fastNetwork)"` (toJson .settings) }}
[% if "moves" in parts %]
  {{- /* A move may carry a model over from the manifests. */}}
  {{- $asksForModels = [[ "or $asksForModels (not (empty .chart.hasMoves))" if is_library else "true" ]] }}
[% endif %]
  {{- $catalogues := ternary .catalogues "{}" $asksForModels | fromYaml }}
[% endif %]
  {{- range $vendor, $own := pick .values [[ go_words(vendors) ]] }}
    {{- if kindIs "map" $own }}
      {{- $profile := get $.data.profiles $vendor }}
[% if "device_models" in parts %]
      {{- $profile = mergeOverwrite $profile (get $catalogues $vendor | default dict) }}
[% endif %]
      {{- $profile = mergeOverwrite $profile $own }}
[% if "advice" in parts or "device_models" in parts %]
      {{- $_ := set $profile "hasUsersLabels" [[ is_set_by_user('"nodeLabels"') ]] }}
[% endif %]
      {{- $layer := get ($profile.platforms | default dict) $platform | default dict }}
      {{- $ownLayer := get ($own.platforms | default dict) $platform | default dict }}
      {{- range $key, $value := $layer }}
        {{- /* The user's own key wins. A chart can tell it only by a difference from the generated value. */}}
        {{- $isUsers := [[ is_set_by_user("$key") ]] }}
        {{- $isDropped := and (kindIs "invalid" $value) (hasKey $ownLayer $key) }}
        {{- $keepsClass := and (eq $key "runtimeClassName") $.settings.createRuntimeClass }}
        {{- if not (or $isUsers $isDropped $keepsClass) }}
          {{- template "chartgen.layOver" dict "run" $ "profile" $profile "key" $key "value" $value }}
        {{- else if and (kindIs "map" $value) (kindIs "map" (get $own $key)) }}
          {{- $_ := set $profile $key (mergeOverwrite (deepCopy (get $profile $key)) $value (get $own $key)) }}
        {{- end }}
      {{- end }}
      {{- template "chartgen.removeNulls" $profile }}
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

{{- /* Lays one key of a layer over a profile. Maps merge, and a list adds to the profile's, in which it replaces
the entries with the identity of one of its own. Takes: run; profile; key; value. */}}
{{- define "chartgen.layOver" }}
  {{- $below := get .profile .key }}
  {{- if kindIs "slice" .value }}
    {{- $fields := get .run.data.identities .key | default list }}
    {{- $kept := list }}
    {{- range $old := $below | default list }}
      {{- $isReplaced := false }}
      {{- range $new := $.value }}
        {{- $isSame := or (not (empty $fields)) (deepEqual $old $new) }}
        {{- range $fields }}
          {{- $isSame = and $isSame (eq (get $old . | default "") (get $new . | default "")) }}
        {{- end }}
        {{- $isReplaced = or $isReplaced $isSame }}
      {{- end }}
      {{- if not $isReplaced }}
        {{- $kept = append $kept $old }}
      {{- end }}
    {{- end }}
    {{- $_ := set .profile .key (concat $kept .value) }}
  {{- else if and (kindIs "map" .value) $below }}
    {{- $_ := set .profile .key (mergeOverwrite (deepCopy $below) .value) }}
  {{- else }}
    {{- $_ := set .profile .key .value }}
  {{- end }}
{{- end }}
